import { Conversation, type Source } from './conversation/conversation';
import type { Thread } from './conversation/thread';
import { stateOf } from './conversation/thread-state';
import type { ModelTable } from './cost/models';
import { nextRequestOf } from './status';
import type { TranscriptRecord } from './transcript/events';
import { inputOf } from './transcript/usage';

export interface BacktestRow {
  id: string;
  predicted: number;
  upper: number;
  rewriteTokens: number;
  actual: number;
}

/** Asks the gauge for its figures just before each request's first record, and only then shows it the record. */
export class Backtest {
  private readonly conversation: Conversation;
  private readonly lastUserAt = new WeakMap<Thread, number>();

  constructor(
    private readonly models: ModelTable,
    private readonly source: Source,
  ) {
    this.conversation = new Conversation({ models });
  }

  add(record: TranscriptRecord, line: number): BacktestRow | undefined {
    const { event, time } = record;
    const thread = this.conversation.threadOf(record, this.source);
    let row: BacktestRow | undefined;
    if (event.kind === 'user' && time) this.lastUserAt.set(thread, time);
    if (event.kind === 'response' && thread.isNew(event)) {
      const state = stateOf(thread);
      const { rewriteTokens } = nextRequestOf(state, { now: this.lastUserAt.get(thread) ?? 0, models: this.models });
      const { tokens: predicted, upper } = state.context;
      row = { id: event.call.id, predicted, upper, rewriteTokens, actual: inputOf(event.call) };
    }
    this.conversation.add(record, line, this.source);
    return row;
  }
}
