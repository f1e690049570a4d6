import { closeSync, existsSync, mkdirSync, openSync, renameSync, rmSync, writeSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { OUTPUT } from '../../test/support/build';
import { Random } from '../demo/random';
import { CHAINED, writeChained } from './chained';
import { GeneratedConversation, type Kind } from './conversation';

export const MB = 1_000_000;

/** Bytes of one transcript, and of a whole history. The usual history is as large as the public corpus. */
export const TRANSCRIPT_SIZES = { small: MB / 10, usual: 10 * MB, 'ten times usual': 100 * MB };
export const HISTORY_SIZES = { small: 5 * MB, usual: 226 * MB, 'ten times usual': 2260 * MB };

const PROJECTS = 15;
const MODELS = ['claude-opus-4-8', 'claude-opus-4-7', 'claude-sonnet-4-6'];
/** Early enough for the longest transcript to have ended, so that none lies in the future. */
const START = Date.parse('2026-06-01T09:00:00Z');
const HALF_A_YEAR = 180 * 86_400_000;

/** Writes a conversation until it has this many bytes, or this many requests. Returns the bytes. */
export function writeConversation(
  path: string,
  conversation: GeneratedConversation,
  { bytes = Infinity, requests = Infinity },
) {
  mkdirSync(dirname(path), { recursive: true });
  const descriptor = openSync(path, 'w');
  let written = 0;
  while (written < bytes && conversation.requests < requests) written += writeSync(descriptor, conversation.next());
  closeSync(descriptor);
  return written;
}

/** Fills a config folder with sessions of about half a megabyte a file, some with subagents, over half a year. */
export function writeHistory(config: string, bytes: number, kind: Kind = 'text') {
  const random = new Random(7);
  for (let seed = 1, left = bytes; left > 0; seed++) {
    const project = `app${random.between(1, PROJECTS)}`;
    const options = {
      cwd: `/code/${project}`,
      model: random.pick(MODELS),
      now: START - random.between(0, HALF_A_YEAR),
    };
    const main = new GeneratedConversation(seed, kind, options);
    const { sessionId } = main.transcript;
    const session = join(config, 'projects', `-code-${project}`, sessionId);
    left -= writeConversation(`${session}.jsonl`, main, { bytes: Math.min(left, random.size(30_000, 7 * MB)) });
    for (let agents = random.chance(0.3) ? random.between(1, 4) : 0; agents > 0 && left > 0; agents--) {
      const agentId = random.hex(16);
      const agent = new GeneratedConversation(++seed, kind, { ...options, sessionId, agentId, ttl: '5m' });
      const path = join(session, 'subagents', `agent-${agentId}.jsonl`);
      left -= writeConversation(path, agent, { bytes: Math.min(left, random.size(30_000, MB)) });
    }
  }
}

/** Inputs are seeded, so each is made once and kept. `BENCH_INPUTS` names another folder for them. */
function kept(name: string, write: (folder: string) => void) {
  const folder = join(process.env.BENCH_INPUTS ?? join(OUTPUT, 'bench'), name);
  if (existsSync(folder)) return folder;
  const draft = `${folder}.${process.pid}`;
  try {
    write(draft);
    if (!existsSync(folder)) renameSync(draft, folder);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return folder;
}

const pathIn = (config: string, sessionId: string) => join(config, 'projects', '-code-app', `${sessionId}.jsonl`);

/** A config folder that holds one transcript. Copy it before appending to it. */
export function transcriptInput(size: { bytes: number } | { requests: number }, kind: Kind = 'text') {
  const conversation = new GeneratedConversation(0, kind, { now: START });
  const { sessionId, cwd } = conversation.transcript;
  const name = `transcript-${kind}-${Object.entries(size)[0].join('-')}`;
  const config = kept(name, (folder) => writeConversation(pathIn(folder, sessionId), conversation, size));
  return { config, path: pathIn(config, sessionId), sessionId, cwd };
}

/** The same, made of a real config folder's records. That text may be private, so it is not kept. */
export function chainedInput(config: string, realFolder: string, options: { bytes: number; rewinds: boolean }) {
  const path = pathIn(config, CHAINED.sessionId);
  return writeChained(path, realFolder, options) ? { config, path, ...CHAINED } : undefined;
}

/** A config folder that holds a history of this many bytes. */
export const historyInput = (bytes: number, kind: Kind = 'text') =>
  kept(`history-${kind}-${bytes}`, (folder) => writeHistory(folder, bytes, kind));
