import { basename, dirname, join } from 'node:path';
import type { Source } from '../core/conversation/conversation';
import type { ConversationFile } from '../core/conversation/reader';
import { namesIn } from './disk';
import { findFirst } from './records';

const SIDE_CALLS_FILE = 'calls.jsonl.record';

export const agentIdOf = (path: string): string | undefined => /^agent-(.+)\.jsonl$/.exec(basename(path))?.[1];
export const sessionIdOf = (path: string): string => basename(path, '.jsonl');
export const subagentFolderOf = (path: string): string => join(dirname(path), sessionIdOf(path), 'subagents');

export const mainFileOf = (path: string): ConversationFile => ({
  path,
  source: { role: agentIdOf(path) ? 'root' : 'main' },
});

/** What a file in a conversation's `subagents` folder is, if it holds usage. */
export function sourceOf(path: string): Source | undefined {
  const agentId = agentIdOf(path);
  if (agentId) return { role: 'subagent', agentId };
  return basename(path) === SIDE_CALLS_FILE ? { role: 'sideCalls' } : undefined;
}

/** `path` as one of a transcript's files, if it is one. Older clients put subagents beside the transcript. */
export function fileOf(transcript: string, path: string): ConversationFile | undefined {
  if (path === transcript) return mainFileOf(path);
  const source = agentIdOf(transcript) ? undefined : sourceOf(path);
  if (!source) return undefined;
  const isBeside = dirname(path) === join(dirname(transcript));
  return !isBeside || findFirst(path, ({ sessionId }) => sessionId) === sessionIdOf(transcript)
    ? { path, source }
    : undefined;
}

/** The transcript itself, then its subagents in each layout and its compaction calls. */
export function filesOf(transcript: string): ConversationFile[] {
  const folder = subagentFolderOf(transcript);
  const nested = namesIn(folder, true).map((name) => join(folder, name));
  const beside = namesIn(dirname(transcript))
    .filter((name) => name.startsWith('agent-') && name !== basename(transcript))
    .map((name) => join(dirname(transcript), name));
  return [transcript, ...beside, ...nested].flatMap((path) => fileOf(transcript, path) ?? []);
}
