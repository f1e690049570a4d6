import type { Source } from '../conversation/conversation';
import { COLUMN, COLUMNS } from './call-table';
import type { Digest } from './digest';
import { Entries } from './entries';

export interface SessionFile {
  path: string;
  source: Source;
  digest: Digest;
}

export interface IndexedSession {
  id: string;
  /** The working directory where the records confirm it, else the name of its folder under `projects`. */
  project: string;
  /** The file to open: the main transcript, or a subagent's when that is gone. */
  path: string;
  files: SessionFile[];
}

/** Every response on this machine, once. It holds no prices, so any price table can be applied to it. */
export interface History {
  sessions: IndexedSession[];
  entries: Entries;
  /** Files and folders that exist and could not be read, each with the reason. Their usage is missing. */
  unreadable: string[];
}

/** A resume or a branch copies history into a new file. The copy starts no earlier, and usually ends later. */
function originalsFirst(sessions: IndexedSession[]): IndexedSession[] {
  const spans = sessions.map((session) => {
    const numbers = session.files[0]?.digest.calls.numbers;
    return { session, first: numbers?.at(COLUMN.time) ?? 0, last: numbers?.at(COLUMN.time - COLUMNS) ?? 0 };
  });
  return spans.sort((a, b) => a.first - b.first || a.last - b.last).map(({ session }) => session);
}

export function historyOf(sessions: IndexedSession[], unreadable: string[] = []): History {
  const ordered = originalsFirst(sessions);
  return { sessions: ordered, entries: new Entries(ordered), unreadable };
}
