import { attempt } from '../core/attempt';
import type { Conversation } from '../core/conversation/conversation';
import { Reader } from '../core/conversation/reader';
import type { ThreadOptions } from '../core/conversation/thread';
import { readWanted } from './disk';
import { filesOf, mainFileOf } from './files';

const CHUNK_BYTES = 2 ** 20;

export function readerOf(path: string, options: ConstructorParameters<typeof Reader>[1]): Reader {
  const reader = new Reader(mainFileOf(path), options);
  noticeAll(reader);
  return reader;
}

/** Has a reader look again at all the files that its conversation has, or had. */
export function noticeAll(reader: Reader): void {
  for (const file of [...reader.known, ...filesOf(reader.main.path)]) reader.notice(file);
}

/** Reads one chunk, and says whether there was one. Throws when the transcript itself cannot be read. */
export function readChunk(reader: Reader): boolean {
  const wanted = reader.wanted(CHUNK_BYTES);
  if (!wanted) return false;
  // A subagent's file can go away at any time.
  reader.take(wanted, wanted.path === reader.main.path ? readWanted(wanted) : attempt(() => readWanted(wanted)));
  return true;
}

export function readConversation(path: string, options: ThreadOptions): Conversation {
  const reader = readerOf(path, options);
  while (readChunk(reader));
  return reader.conversation;
}
