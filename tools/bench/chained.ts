/** One long conversation made of a config folder's own records. Real ones are rarely as long as a benchmark needs. */
import { appendFileSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { namesIn } from '../../src/sessions/disk';
import { agentIdOf } from '../../src/sessions/files';
import { warmTurn } from '../../test/support/large-conversation';
import { Transcript } from '../../test/support/transcript';

export const CHAINED = { sessionId: '00000000-0000-4000-8000-00000000c4a1', cwd: '/code/app' };

const MINUTE = 60_000;
/** Early enough for months of conversations to have ended. */
const START = Date.parse('2025-01-01T09:00:00Z');
const WARM_PAUSE = 4 * MINUTE;
const COLD_PAUSE = 120 * MINUTE;
/** As a share of the bytes. */
const REWIND_AT = 0.1;

interface Line {
  type?: string;
  uuid?: string;
  parentUuid?: string | null;
  isSidechain?: boolean;
  timestamp?: string;
  message?: { id?: string; model?: string; content?: unknown; usage?: Record<string, number> };
}

/** The main conversation's records, without damaged lines. */
function linesOf(path: string): Line[] {
  return readFileSync(path, 'utf8')
    .split('\n')
    .flatMap((text) => {
      try {
        const line: Line = JSON.parse(text);
        return line.isSidechain ? [] : [line];
      } catch {
        return [];
      }
    });
}

/** The records of each main transcript. A fork or a resume repeats ids of another file, and is left out. */
function* conversationsIn(config: string) {
  const seen = new Set<string>();
  const projects = join(config, 'projects');
  for (const name of namesIn(projects, true)) {
    if (!name.endsWith('.jsonl') || agentIdOf(name)) continue;
    const lines = linesOf(join(projects, name));
    const ids = lines.flatMap(({ uuid, message }) => [uuid ?? [], message?.id ?? []].flat());
    if (!ids.length || ids.some((id) => seen.has(id))) continue;
    for (const id of ids) seen.add(id);
    yield lines;
  }
}

/** Joins conversations, so that their parents and their times run on. */
class Chain {
  private now = START;
  private leaf: string | null = null;
  private beforePrompt: string | null = null;
  private beforeTurn: string | null = null;
  private warmUntil = Infinity;
  private responseId: string | undefined;
  hasRewound = false;

  /** Takes back the last turn and lets the cache expire. Later pauses are cut, so the next send is the last cold one. */
  rewind() {
    this.leaf = this.beforeTurn;
    this.now += COLD_PAUSE;
    this.hasRewound = true;
  }

  /** The text of one more conversation. */
  add(lines: Line[]): string {
    const first = lines.find(({ uuid }) => uuid);
    if (first) first.parentUuid = this.leaf;
    let shift: number | undefined;
    let text = '';
    for (const line of lines) {
      const time = Date.parse(line.timestamp ?? '');
      if (time) {
        shift = Math.min(shift ?? this.now + MINUTE - time, this.warmUntil - time);
        this.now = Math.max(this.now, time + shift);
      }
      if (line.type === 'user' && typeof line.message?.content === 'string') this.beforePrompt = this.leaf;
      if (line.message?.usage?.output_tokens && line.message.id !== this.responseId) {
        this.responseId = line.message.id;
        this.beforeTurn = this.beforePrompt;
        if (this.hasRewound) this.warmUntil = this.now + WARM_PAUSE;
      }
      this.leaf = line.uuid ?? this.leaf;
      text += `${textOf(line, shift ?? 0)}\n`;
    }
    return text;
  }
}

/** Also changes the records that a record holds, as `progress` does. */
const textOf = (line: Line, shift: number) =>
  JSON.stringify(line, (key, value) => {
    if (key === 'sessionId') return CHAINED.sessionId;
    const time = key === 'timestamp' && typeof value === 'string' && Date.parse(value);
    return time ? new Date(time + shift).toISOString() : value;
  });

/** Writes whole conversations of `config` to `path`, until it has `bytes`. False when there are too few. */
export function writeChained(path: string, config: string, { bytes, rewinds }: { bytes: number; rewinds: boolean }) {
  mkdirSync(dirname(path), { recursive: true });
  const chain = new Chain();
  let written = 0;
  for (const lines of conversationsIn(config)) {
    if (rewinds && !chain.hasRewound && written >= bytes * REWIND_AT) chain.rewind();
    const text = chain.add(lines);
    appendFileSync(path, text);
    written += Buffer.byteLength(text);
    if (written >= bytes) return true;
  }
  return false;
}

/** Returns what appends one more turn to a chained transcript, on its warm cache. */
export function turnAppender(path: string) {
  const lines = linesOf(path);
  const last = lines.findLast(({ uuid }) => uuid);
  const { model, usage = {} } = lines.findLast(({ message }) => message?.usage?.output_tokens)?.message ?? {};
  let tokens = (usage.cache_read_input_tokens ?? 0) + (usage.cache_creation_input_tokens ?? 0);
  const transcript = new Transcript({ ...CHAINED, model, now: Date.parse(last?.timestamp ?? '') });
  transcript.rewindTo(last?.uuid);
  return () => {
    tokens += 1000;
    appendFileSync(path, warmTurn(transcript.wait(30), tokens).drain());
  };
}
