import { Conversation, type Source } from './conversation/conversation';
import { Thread, type ThreadOptions } from './conversation/thread';
import { stateOf } from './conversation/thread-state';
import { nextRequestOf } from './status';
import type { ResponseEvent, TranscriptRecord } from './transcript/events';
import { inputOf } from './transcript/usage';

export interface BacktestRow {
  id: string;
  predicted: number;
  upper: number;
  rewriteTokens: number;
  actual: number;
  /** The input of the request before it in the same thread; 0 for the first. */
  previous: number;
  /** A `mirrored` request is known only from the parent's progress records, which leave some messages out. */
  kind: 'ordinary' | 'first' | 'compacted' | 'switched' | 'mirrored';
}

function kindOf({ step, requests }: Thread, { call }: ResponseEvent): BacktestRow['kind'] {
  const last = requests.at(-1);
  if (!last) return 'first';
  if (step.compaction) return 'compacted';
  return last.call.model === call.model ? 'ordinary' : 'switched';
}

/** Asks the gauge for its figures just before each request's first record, and only then shows it the record. */
export class Backtest {
  private readonly conversation: Conversation;
  private readonly lastUserAt = new WeakMap<Thread, number>();

  constructor(
    private readonly options: ThreadOptions,
    private readonly source: Source,
  ) {
    this.conversation = new Conversation(options);
  }

  add(record: TranscriptRecord, line: number): BacktestRow | undefined {
    const { conversation, source } = this;
    const mirror = record.event.kind === 'subagentMessage' ? record.event : undefined;
    const threadOf = () =>
      mirror ? conversation.subagents.get(mirror.agentId)?.thread : conversation.threadOf(record, source);
    const { event, time } = mirror?.record ?? record;
    const row = event.kind === 'response' ? this.predict(threadOf() ?? new Thread(this.options), event) : undefined;
    conversation.add(record, line, source);
    const asked = event.kind === 'user' ? threadOf() : undefined;
    if (asked && time) this.lastUserAt.set(asked, time);
    return row && mirror ? { ...row, kind: 'mirrored' } : row;
  }

  private predict(thread: Thread, event: ResponseEvent): BacktestRow | undefined {
    if (!thread.isNew(event)) return undefined;
    const state = stateOf(thread);
    const last = thread.requests.at(-1);
    const pricing = { now: this.lastUserAt.get(thread) ?? 0, models: this.options.models };
    return {
      id: event.call.id,
      predicted: state.context.tokens,
      upper: state.context.upper,
      rewriteTokens: nextRequestOf(state, pricing).rewriteTokens,
      actual: inputOf(event.call),
      previous: last ? inputOf(last.call) : 0,
      kind: kindOf(thread, event),
    };
  }
}

/** Each request once. A copy by a resume gives way to the first, and a mirror to the subagent's own record. */
export function* onceEach(rows: Iterable<BacktestRow>): Generator<BacktestRow> {
  const given = new Set<string>();
  const mirrored = new Map<string, BacktestRow>();
  for (const row of rows) {
    if (given.has(row.id)) continue;
    if (row.kind === 'mirrored') mirrored.set(row.id, mirrored.get(row.id) ?? row);
    else {
      given.add(row.id);
      mirrored.delete(row.id);
      yield row;
    }
  }
  yield* mirrored.values();
}
