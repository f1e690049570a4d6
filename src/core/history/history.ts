import type { Source } from '../conversation/conversation';
import { supersedes } from '../transcript/usage';
import type { Digest, LoggedCall } from './digest';

export interface SessionFile {
  path: string;
  source: Source;
  digest: Digest;
}

export interface Session {
  id: string;
  /** The working directory where the records confirm it, else the name of its folder under `projects`. */
  project: string;
  /** The file to open: the main transcript, or a subagent's when that is gone. */
  path: string;
  files: SessionFile[];
}

export interface Entry {
  call: LoggedCall;
  /** Where the response first stands. `call` can be a fuller copy from elsewhere. */
  file: SessionFile;
  offset: number;
  session: Session;
}

/** Every response on this machine, once. It holds no prices, so any price table can be applied to it. */
export interface History {
  sessions: Session[];
  entries: Entry[];
  /** Files and folders that exist and could not be read, whose usage is therefore missing. */
  unreadable: string[];
}

/** A resume or a branch copies history into a new file. The copy starts no earlier, and usually ends later. */
function originalsFirst(sessions: Session[]): Session[] {
  const spans = sessions.map((session) => {
    const calls = session.files[0]?.digest.calls;
    return { session, first: calls?.[0]?.time ?? 0, last: calls?.at(-1)?.time ?? 0 };
  });
  return spans.sort((a, b) => a.first - b.first || a.last - b.last).map(({ session }) => session);
}

/** Each response of these sessions once, at its largest output. It belongs to the first session that has it. */
export function entriesOf(sessions: Session[]): Entry[] {
  const entries: Entry[] = [];
  const byId = new Map<string, Entry>();
  for (const session of sessions) {
    for (const file of session.files) {
      for (const call of file.digest.calls) {
        const known = byId.get(call.id);
        if (!known) {
          const entry = { call, file, offset: call.offset, session };
          byId.set(call.id, entry);
          entries.push(entry);
        } else if (supersedes(call, known.call)) known.call = call;
      }
    }
  }
  return entries;
}

export function historyOf(sessions: Session[], unreadable: string[] = []): History {
  const ordered = originalsFirst(sessions);
  return { sessions: ordered, entries: entriesOf(ordered), unreadable };
}
