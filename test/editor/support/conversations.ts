import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { projectNameOf } from '../../../src/sessions/workspace';
import { largeConversation } from '../../support/large-conversation';
import { type Scratch, writeWithFolders } from '../../support/scratch';

/** Writes a large conversation into the scratch workspace, whose last request was `agoSeconds` ago. */
export function writeConversation(scratch: Scratch, name: string, tokens: number, { agoSeconds = 0, ...options } = {}) {
  const cwd = scratch.workspace;
  const transcript = largeConversation(tokens, { name, cwd, now: Date.now() - agoSeconds * 1000, ...options });
  const path = join(scratch.config, 'projects', projectNameOf(cwd), `${transcript.sessionId}.jsonl`);
  writeWithFolders(path, transcript.drain());
  return {
    path,
    sessionId: transcript.sessionId,
    /** Adds records that are written now. */
    append(write: (records: typeof transcript) => unknown) {
      transcript.now = Date.now();
      write(transcript);
      appendFileSync(path, transcript.drain());
    },
    /** Announces a client for it, as Claude Code does. `pid` must be running. Returns the file's path. */
    announce(pid: number, fields = {}) {
      const client = { pid, sessionId: transcript.sessionId, cwd, status: 'idle', promptedAt: Date.now(), ...fields };
      return writeWithFolders(join(scratch.config, 'sessions', `${pid}.json`), JSON.stringify(client));
    },
  };
}
