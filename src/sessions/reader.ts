import { Conversation } from '../core/conversation/conversation';
import type { ThreadOptions } from '../core/conversation/thread';
import { oneLine } from '../core/text';
import { asText } from '../core/transcript/json';
import { type ConversationFile, filesOf } from './files';
import { readJsonFile } from './json-file';
import { Tail, type TailProgress } from './tail';

/** Feeds a conversation from all of its files, and keeps its place in each. */
export class ConversationReader {
  readonly conversation: Conversation;
  readonly files = new Map<string, ConversationFile>();
  private readonly tails = new Map<string, Tail>();
  private readonly unread = new Set<Tail>();

  constructor(
    readonly path: string,
    options: ThreadOptions,
  ) {
    this.conversation = new Conversation(options);
    for (const file of filesOf(path)) this.notice(file);
  }

  /** Says that a file is new or has changed. */
  notice({ path, source }: ConversationFile): void {
    const { conversation } = this;
    const tail =
      this.tails.get(path) ??
      new Tail(path, (record, line) => (record ? conversation.add(record, line, source) : conversation.badLines++));
    this.files.set(path, { path, source });
    this.tails.set(path, tail);
    this.unread.add(tail);
    if (source.role === 'subagent' && !conversation.subagentLabels.has(source.agentId)) {
      const meta = readJsonFile(path.replace(/\.jsonl$/, '.meta.json'));
      const label = asText(meta.description) ?? asText(meta.agentType);
      if (label) conversation.subagentLabels.set(source.agentId, oneLine(label));
    }
  }

  /** Reads one chunk of what is unread. Throws when the transcript itself cannot be read. */
  read(): TailProgress {
    const [tail] = this.unread;
    if (!tail) return 'done';
    let progress: TailProgress;
    try {
      progress = tail.read();
    } catch (error) {
      if (tail.path === this.path) throw error;
      // A subagent's file can go away at any time. What was read from it must go too.
      progress = tail.offset ? 'replaced' : 'done';
    }
    if (progress !== 'done') return progress;
    this.unread.delete(tail);
    return this.unread.size ? 'more' : 'done';
  }
}

/** A whole conversation, read plainly from start to end. */
export function readConversation(path: string, options: ThreadOptions): Conversation {
  const reader = new ConversationReader(path, options);
  let progress = reader.read();
  while (progress === 'more') progress = reader.read();
  return progress === 'replaced' ? readConversation(path, options) : reader.conversation;
}
