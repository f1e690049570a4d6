import { RECENT_REQUESTS, type Request } from '../context/types';
import type { RequestEvent, ResponseEvent, TranscriptRecord } from '../transcript/events';
import { supersedes } from '../transcript/usage';
import type { Thread } from './thread';

const MOST_OVERTAKING = 4;

/** The request that a response's first record answers. */
export function requestOf(thread: Thread, record: TranscriptRecord, event: ResponseEvent, line: number): Request {
  const { step, cache, activity } = thread;
  const { call, effort, missReason, requestRef } = event;
  const sent = !requestRef || requestRef === step.sending?.id ? step.sending : undefined;
  return {
    call,
    step,
    reply: [],
    line,
    startedAt: activity.answered(record.time, sent !== undefined),
    ttlSeconds: cache.ttlOf(event),
    model: cache.spellingOf(call.model, event.requestedModel),
    effort: effort ?? sent?.effort,
    version: record.version,
    missReason,
    requestRef,
    sent,
  };
}

/** A thread's requests in the file's order, abandoned branches included. */
export class RequestLog {
  readonly kept: Request[] = [];
  /** Of a request that has been let go only the id stays, so that a late copy is not taken for a new one. */
  private readonly byId = new Map<string, Request | undefined>();

  constructor(private readonly keepsAll: boolean) {}

  get count(): number {
    return this.byId.size;
  }

  has(id: string): boolean {
    return this.byId.has(id);
  }

  /** Takes a later record's counts. Gives nothing for a request that has been let go. */
  update({ call, stopReason }: ResponseEvent): Request | undefined {
    const request = this.byId.get(call.id);
    if (!request) return undefined;
    if (supersedes(call, request.call)) request.call = call;
    request.stopReason = stopReason ?? request.stopReason;
    return request;
  }

  /** The request that this record is of, if its response came first. A quick one can. */
  answerTo({ id }: RequestEvent): Request | undefined {
    return this.kept.slice(-MOST_OVERTAKING).find(({ requestRef }) => requestRef === id);
  }

  push(request: Request): void {
    this.byId.set(request.call.id, request);
    if (this.kept.push(request) <= RECENT_REQUESTS || this.keepsAll) return;
    const oldest = this.kept.shift();
    if (!oldest) return;
    oldest.step = undefined;
    this.byId.set(oldest.call.id, undefined);
  }
}
