import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Source } from '../core/conversation/conversation';
import { readBytes, withFile } from './tail';

export const SIDE_CALLS_FILE = 'calls.jsonl.record';

const OPENING_BYTES = 64 * 1024;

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

/**
 * The first value of a top-level field, found without parsing the lines around it, which can be megabytes long.
 * Quotes inside strings are escaped, so conversation text cannot match.
 */
export function openingField(path: string, field: 'cwd' | 'sessionId'): string | undefined {
  const pattern = new RegExp(String.raw`"${field}"\s*:\s*("(?:[^"\\]|\\.){1,4096}")`);
  try {
    return withFile(path, (descriptor, size) => {
      for (let start = 0; start < Math.min(size, 256 * OPENING_BYTES); start += OPENING_BYTES - 8192) {
        const found = pattern.exec(readBytes(descriptor, start, OPENING_BYTES).toString())?.[1];
        if (found) return JSON.parse(found) as string;
      }
      return undefined;
    });
  } catch {
    return undefined;
  }
}

/** What a file in a conversation's `subagents` folder is, if it holds usage. */
export function sourceOf(path: string): Source | undefined {
  const agentId = agentIdOf(path);
  if (agentId) return { role: 'subagent', agentId };
  return basename(path) === SIDE_CALLS_FILE ? { role: 'sideCalls' } : undefined;
}

/** The transcript itself, then its subagents in each layout and its compaction calls. */
export function filesOf(transcript: string): ConversationFile[] {
  if (agentIdOf(transcript)) return [{ path: transcript, source: { role: 'root' } }];
  const folder = subagentFolderOf(transcript);
  const nested = namesIn(folder, true).map((name) => join(folder, name));
  const beside = namesIn(dirname(transcript))
    .filter(agentIdOf)
    .map((name) => join(dirname(transcript), name))
    .filter((path) => openingField(path, 'sessionId') === sessionIdOf(transcript));
  const others = [...beside, ...nested].flatMap((path) => {
    const source = sourceOf(path);
    return source ? [{ path, source }] : [];
  });
  return [{ path: transcript, source: { role: 'main' } }, ...others];
}
