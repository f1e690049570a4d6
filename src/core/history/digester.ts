import type { TranscriptEvent, TranscriptRecord } from '../transcript/events';
import { type Call, inputOf, supersedes, withModel } from '../transcript/usage';
import { CallTableBuilder } from './call-table';
import { type ClientCost, type Digest, type Landmark, withoutOutdated } from './digest';

function landmarkKind(event: TranscriptEvent): Landmark['kind'] | undefined {
  if (event.kind === 'title') return event.custom ? 'customTitle' : 'generatedTitle';
  if (event.kind === 'user') return event.outcome && 'command';
  return event.kind === 'compaction' || event.kind === 'shape' || event.kind === 'route' ? event.kind : undefined;
}

/** The oldest clients give their subagents no id. */
export const agentOf = (isSidechain: boolean, agentId = 'inline'): string | undefined =>
  isSidechain ? agentId : undefined;

/** Builds a digest from records. Those that it has no use for may be left out. */
export class Digester {
  /** What the first response says of the session. */
  opening: Pick<Digest, 'cwd' | 'sessionId'> | undefined;
  private readonly calls = new CallTableBuilder();
  private readonly landmarks: Landmark[] = [];
  private clientCost: ClientCost | undefined;
  private sideCallModel = 'unknown';
  /** The records of one response mostly follow each other, and make one row. */
  private open: { call: Call; offset: number; agentId: string | undefined } | undefined;

  add({ event, isSidechain, agentId: named, cwd, sessionId }: TranscriptRecord, offset: number): void {
    const agentId = agentOf(isSidechain, named);
    const kind = landmarkKind(event);
    if (kind) this.landmarks.push({ kind, offset, agentId });
    else if (event.kind === 'clientCost' && !agentId) this.clientCost = { usd: event.usd, until: 0, offset };
    else if (event.kind === 'response') {
      this.addCall(event.call, offset, agentId);
      this.opening ??= { cwd, sessionId };
    } else if (event.kind === 'subagentMessage' && event.record.event.kind === 'response') {
      this.addCall(event.record.event.call, offset, event.agentId);
    }
  }

  addSideCall({ event }: TranscriptRecord, offset: number): void {
    if (event.kind === 'sideCallSent') this.sideCallModel = event.model;
    if (event.kind === 'sideCallAnswered') this.addCall(withModel(event.call, this.sideCallModel), offset, undefined);
  }

  addCall(call: Call, offset: number, agentId: string | undefined): void {
    const { open } = this;
    if (open?.call.id !== call.id || inputOf(open.call) !== inputOf(call)) {
      this.close();
      this.open = { call, offset, agentId };
    } else if (supersedes(call, open.call)) open.call = call;
  }

  finish(): Digest {
    this.close();
    const { calls, landmarks, clientCost, opening } = this;
    return { calls: calls.build(), landmarks: withoutOutdated(landmarks), clientCost, ...opening };
  }

  private close(): void {
    if (this.open) this.calls.add(this.open.call, this.open.offset, this.open.agentId);
    this.open = undefined;
  }
}
