import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Source } from '../core/conversation/conversation';
import { readBytes, withFile } from './tail';

const SIDE_CALLS_FILE = 'calls.jsonl.record';

const WINDOW_BYTES = 32 * 1024;
const OVERLAP_BYTES = 8 * 1024;
const MAX_SEARCH_BYTES = 32 * 2 ** 20;

export interface ConversationFile {
  path: string;
  source: Source;
}

export const agentIdOf = (path: string): string | undefined => /^agent-(.+)\.jsonl$/.exec(basename(path))?.[1];
export const sessionIdOf = (path: string): string => basename(path, '.jsonl');
export const subagentFolderOf = (path: string): string => join(dirname(path), sessionIdOf(path), 'subagents');

/** A folder that is missing or unreadable has nothing in it. */
export function namesIn(folder: string, recursive = false): string[] {
  try {
    return readdirSync(folder, { recursive, encoding: 'utf8' }).sort();
  } catch {
    return [];
  }
}

type Field = 'cwd' | 'sessionId' | 'version';

/**
 * A field's value, found without parsing the lines around it, which can be megabytes long.
 * Quotes inside strings are escaped, so conversation text cannot match.
 */
function findField(path: string, field: Field, fromEnd: boolean): string | undefined {
  const pattern = new RegExp(String.raw`"${field}"\s*:\s*("(?:[^"\\]|\\.){1,4096}")`, 'g');
  try {
    return withFile(path, (descriptor, size) => {
      for (let searched = 0; searched < Math.min(size, MAX_SEARCH_BYTES); searched += WINDOW_BYTES - OVERLAP_BYTES) {
        const start = fromEnd ? Math.max(0, size - searched - WINDOW_BYTES) : searched;
        const found = [...readBytes(descriptor, start, WINDOW_BYTES).toString().matchAll(pattern)].at(
          fromEnd ? -1 : 0,
        )?.[1];
        if (found) return JSON.parse(found) as string;
      }
      return undefined;
    });
  } catch {
    return undefined;
  }
}

export const openingField = (path: string, field: Field): string | undefined => findField(path, field, false);
export const closingField = (path: string, field: Field): string | undefined => findField(path, field, true);

/** What a file in a conversation's `subagents` folder is, if it holds usage. */
export function sourceOf(path: string): Source | undefined {
  const agentId = agentIdOf(path);
  if (agentId) return { role: 'subagent', agentId };
  return basename(path) === SIDE_CALLS_FILE ? { role: 'sideCalls' } : undefined;
}

/** `path` as one of a transcript's files, if it is one. Older clients put subagents beside the transcript. */
export function fileOf(transcript: string, path: string): ConversationFile | undefined {
  if (path === transcript) return { path, source: { role: agentIdOf(path) ? 'root' : 'main' } };
  const source = agentIdOf(transcript) ? undefined : sourceOf(path);
  if (!source) return undefined;
  const isBeside = dirname(path) === join(dirname(transcript));
  return !isBeside || openingField(path, 'sessionId') === sessionIdOf(transcript) ? { path, source } : undefined;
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
