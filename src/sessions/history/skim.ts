/*
 * Cuts a line down to the few members that a digest needs, and checks all the rest as strictly as `JSON.parse` would.
 * Regular expressions do this three times as fast as parsing, and unlike a scanner in JavaScript need no warming up.
 * They know only JSON as the client writes it: compact, and not deeply nested. Any other line is left to the parser.
 */

/** Longer lines could exhaust the matcher's stack, and are rare. */
export const LONGEST_SKIMMED = 2 ** 17;

const PLAIN = String.raw`[^"\\\0-\x1f]*`;
const ANY_STRING = String.raw`"${PLAIN}(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})${PLAIN})*"`;
/** What is kept must read the same as Latin-1 and as UTF-8. */
const ASCII_STRING = String.raw`"[ !#-\[\]-~]*"`;
const LITERAL = String.raw`-?(?:0|[1-9]\d*)(?:\.\d+)?|true|false|null`;
const AFTER_MEMBER = String.raw`(?:,(?=")|(?=\}))`;
const AFTER_ELEMENT = String.raw`(?:,(?!\])|(?=\]))`;

function value(string: string, depth: number): string {
  if (!depth) return `(?:${string}|${LITERAL})`;
  const inner = value(string, depth - 1);
  return String.raw`(?:${string}|\{(?:${string}:${inner}${AFTER_MEMBER})*\}|\[(?:${inner}${AFTER_ELEMENT})*\]|${LITERAL})`;
}

/** Passes the members to drop, and captures the run of those to keep that follows. A key with an escape stops it. */
function members(kept: string, keptDepth: number, entered: string, droppedDepth: number): RegExp {
  const drop = `"(?!(?:${kept}${entered})")${PLAIN}":${value(ANY_STRING, droppedDepth)}${AFTER_MEMBER}`;
  const keep = `"(?:${kept})":${value(ASCII_STRING, keptDepth)}${AFTER_MEMBER}`;
  return new RegExp(`(?:${drop})*((?:${keep})*)`, 'y');
}

const IN_RECORD = members('type|timestamp|isSidechain|agentId', 0, '|message', 3);
const IN_MESSAGE = members('id|model|usage', 4, '', 5);
const MESSAGE = '"message":{';

/** Takes members from `start` for as long as it can, and leaves the pattern's `lastIndex` where it stopped. */
function take(pattern: RegExp, line: string, start: number): string {
  let kept = '';
  pattern.lastIndex = start;
  for (;;) {
    const run = (pattern.exec(line) as RegExpExecArray)[1] as string;
    kept += run;
    if (!run || line[pattern.lastIndex] === '}') return kept;
  }
}

/** Members as JSON text without braces. Each can end in a comma. */
export interface Skimmed {
  /** `type`, `timestamp`, `isSidechain` and `agentId`. */
  record: string;
  /** The message's `id`, `model` and `usage`. */
  message: string;
}

/** `line` holds one byte in each character, and no newline. Nothing means that the parser must decide. */
export function skim(line: string): Skimmed | undefined {
  if (!line.startsWith('{')) return undefined;
  const before = take(IN_RECORD, line, 1);
  if (!line.startsWith(MESSAGE, IN_RECORD.lastIndex)) return undefined;
  const message = take(IN_MESSAGE, line, IN_RECORD.lastIndex + MESSAGE.length);
  const end = IN_MESSAGE.lastIndex;
  const continues = line.startsWith('},"', end);
  const after = continues ? take(IN_RECORD, line, end + 2) : '';
  const rest = line.slice(continues ? IN_RECORD.lastIndex : end);
  return rest === (continues ? '}' : '}}') ? { record: before + after, message } : undefined;
}

/** The object that skimmed members make. */
export const objectOf = (members: string): Record<string, unknown> =>
  JSON.parse(`{${members.endsWith(',') ? members.slice(0, -1) : members}}`);
