import { Conversation } from '../core/conversation/conversation';
import type { ThreadOptions } from '../core/conversation/thread';
import { agentIdOf } from './files';
import { MAX_LINE_BYTES } from './lines';
import { Tail, withFile } from './tail';

export const PEEK_BYTES = 128 * 1024;

/**
 * The conversation as the end of its file shows it: the context and the cache, but not the cost.
 * It reaches back until it holds two responses, since the first may have lost its opening records.
 */
export function peek(path: string, options: ThreadOptions): Conversation {
  const size = withFile(path, (_, bytes) => bytes);
  const source = { role: agentIdOf(path) ? 'root' : 'main' } as const;
  for (let length = PEEK_BYTES; ; length *= 3) {
    const start = Math.max(0, size - length);
    const conversation = new Conversation(options);
    new Tail(path, (record, line) => record && conversation.add(record, line, source), start).readToEnd();
    if (!start || conversation.main.requestCount > 1 || length > MAX_LINE_BYTES) return conversation;
  }
}
