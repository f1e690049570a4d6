import { LineSplitter } from '../lines';
import { readBytes, withFile } from '../tail';

const CHUNK_BYTES = 2 ** 20;
const LONGEST_DOCUMENT = 5_000_000;
const LONGEST_BINARY = 200;
const BINARY_FIELDS = new Set(['data', 'base64', 'signature']);

function lineOf(path: string, wanted: number): string | undefined {
  return withFile(path, (descriptor, size) => {
    const splitter = new LineSplitter();
    let [line, found] = [0, ''];
    const count = (bytes: Buffer | undefined) => {
      if (++line === wanted) found = new TextDecoder().decode(bytes);
    };
    for (let start = 0; start < size && line < wanted; start += CHUNK_BYTES) {
      splitter.push(readBytes(descriptor, start, CHUNK_BYTES), count);
    }
    if (line < wanted) count(splitter.rest());
    return found.trim() || undefined;
  });
}

const withoutBinary = (key: string, value: unknown): unknown =>
  BINARY_FIELDS.has(key) && typeof value === 'string' && value.length > LONGEST_BINARY && /^[\w+/=]+$/.test(value)
    ? `${value.slice(0, 40)}… (${value.length})`
    : value;

/** One line of a transcript, laid out for reading. The file itself can be too large for an editor. */
export function readRecord(path: string, line: number): string | undefined {
  let text = lineOf(path, line);
  try {
    text &&= JSON.stringify(JSON.parse(text), withoutBinary, 2);
  } catch {
    // A damaged line is shown as it is.
  }
  return text && text.length > LONGEST_DOCUMENT ? `${text.slice(0, LONGEST_DOCUMENT)}…` : text;
}
