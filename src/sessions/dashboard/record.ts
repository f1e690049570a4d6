import { attempt } from '../../core/attempt';
import { Cursor } from '../../core/transcript/cursor';
import { readWanted } from '../disk';

const CHUNK_BYTES = 2 ** 20;
const LONGEST_DOCUMENT = 5_000_000;
const LONGEST_BINARY = 200;
const BINARY_FIELDS = new Set(['data', 'base64', 'signature']);

function lineOf(path: string, wanted: number): string | undefined {
  const cursor = new Cursor(path);
  let found: string | undefined;
  const take = (text: string | undefined, line: number) => {
    if (line === wanted) found = text;
  };
  while (!found && cursor.takeLines(readWanted(cursor.wanted(CHUNK_BYTES)), take) === 'more');
  return found;
}

const withoutBinary = (key: string, value: unknown): unknown =>
  BINARY_FIELDS.has(key) && typeof value === 'string' && value.length > LONGEST_BINARY && /^[\w+/=]+$/.test(value)
    ? `${value.slice(0, 40)}… (${value.length})`
    : value;

/** One line of a transcript, laid out for reading. The file itself can be too large for an editor. */
export function readRecord(path: string, line: number): string | undefined {
  const raw = lineOf(path, line);
  // A damaged line is shown as it is.
  const text = raw && (attempt(() => JSON.stringify(JSON.parse(raw), withoutBinary, 2)) ?? raw);
  return text && text.length > LONGEST_DOCUMENT ? `${text.slice(0, LONGEST_DOCUMENT)}…` : text;
}
