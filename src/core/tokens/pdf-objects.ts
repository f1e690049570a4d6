import { strFromU8, Unzlib } from 'fflate/browser';

/** All object streams of one file together. Real ones come to a few megabytes. */
const MAX_INFLATED_BYTES = 32 * 2 ** 20;
/** Deflate expands about a thousandfold at most, so this bounds how far one step overshoots. */
const INFLATE_STEP = 2048;
const MAX_OBJECTS = 1_000_000;
const MAX_OBJECT_STREAMS = 20_000;

export interface PdfObjects {
  /** The latest text of each object, without its stream. */
  objects: Map<number, string>;
  /** Oldest first. */
  trailers: string[];
}

/** Reads front to back, without the cross-reference table: an update is appended, so later objects replace earlier. */
export function readPdfObjects(bytes: Uint8Array): PdfObjects {
  // One character a byte, so that positions in the text are positions in the file.
  // The guard's runtime has no Latin-1 `TextDecoder`.
  const text = strFromU8(bytes, true);
  const found: PdfObjects = { objects: new Map(), trailers: [] };
  const start = /\b(\d{1,10})\s{1,8}\d{1,5}\s{1,8}obj\b|\btrailer\b/g;
  const end = /endobj|startxref|>>\s{0,64}stream(?:\r\n|\r|\n)/g;
  const left = { bytes: MAX_INFLATED_BYTES, streams: MAX_OBJECT_STREAMS };

  const inflate = (packed: Uint8Array): string => {
    let inflated = '';
    const stream = new Unzlib((chunk) => {
      left.bytes -= chunk.length;
      inflated += strFromU8(chunk, true);
    });
    try {
      for (let at = 0; at < packed.length && left.bytes > 0; at += INFLATE_STEP) {
        stream.push(packed.subarray(at, at + INFLATE_STEP), at + INFLATE_STEP >= packed.length);
      }
    } catch {
      // Encrypted or damaged: whatever came out before the fault is still used.
    }
    return inflated;
  };

  for (let head = start.exec(text); head; head = start.exec(text)) {
    end.lastIndex = start.lastIndex;
    const tail = end.exec(text);
    const body = text.slice(start.lastIndex, tail?.index);
    if (head[1]) found.objects.set(Number(head[1]), body);
    if (!head[1] || /\/Type\s*\/XRef\b/.test(body)) found.trailers.push(body);
    if (!tail) break;
    start.lastIndex = end.lastIndex;
    if (tail[0].startsWith('>>')) {
      start.lastIndex = streamEnd(text, end.lastIndex, body);
      if (/\/Type\s*\/ObjStm\b/.test(body)) {
        const data = bytes.subarray(end.lastIndex, start.lastIndex);
        unpack(body, body.includes('/Filter') ? inflate(data) : strFromU8(data, true), found.objects);
        left.streams--;
      }
    }
    const overLimit = left.bytes <= 0 || left.streams < 0 || found.objects.size + found.trailers.length > MAX_OBJECTS;
    if (overLimit) return { objects: new Map(), trailers: [] };
  }
  return found;
}

/** The stated length comes first, because a stream may hold the closing word itself, as an attached PDF does. */
function streamEnd(text: string, from: number, dictionary: string): number {
  const stated = from + Number(/\/Length\s+(\d+)\b(?!\s+\d+\s+R)/.exec(dictionary)?.[1]);
  if (text.slice(stated, stated + 16).includes('endstream')) return stated;
  const closing = text.indexOf('endstream', from);
  return closing < 0 ? text.length : closing;
}

/** An object stream starts with pairs of an object's number and its offset from `/First`. */
function unpack(dictionary: string, content: string, into: Map<number, string>): void {
  const first = Number(/\/First\s+(\d+)/.exec(dictionary)?.[1] ?? 0);
  const index = content
    .slice(0, first)
    .trim()
    .split(/\s+/, MAX_OBJECTS * 2);
  for (let at = 0, from = first; at + 1 < index.length; at += 2) {
    // Never backwards, so that objects cannot overlap and be searched many times over.
    from = Math.max(from, first + Number(index[at + 1]));
    const to = Math.max(from, first + Number(index[at + 3] ?? content.length));
    into.set(Number(index[at]), content.slice(from, to));
  }
}
