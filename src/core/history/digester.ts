import type { TranscriptRecord } from '../transcript/events';
import { type Call, inputOf, supersedes, withModel } from '../transcript/usage';
import { CallTableBuilder } from './call-table';
import type { Digest } from './digest';

/** Builds a digest from records. Those that it has no use for may be left out. */
export class Digester {
  /** What the first response says of the session. */
  private opening: Pick<Digest, 'cwd' | 'sessionId'> | undefined;
  private readonly calls = new CallTableBuilder();
  private readonly found: Pick<Digest, 'compactions' | 'titles' | 'clientCost'> = { compactions: [], titles: {} };
  private sideCallModel = 'unknown';
  /** The records of one response mostly follow each other, and make one row. */
  private open: { call: Call; offset: number; agentId: string | undefined } | undefined;

  add({ event, isSidechain, agentId: named, cwd, sessionId }: TranscriptRecord, offset: number): void {
    // The oldest clients give their subagents no id.
    const agentId = isSidechain ? (named ?? 'inline') : undefined;
    const { found } = this;
    if (event.kind === 'compaction') found.compactions.push({ offset, agentId });
    else if (event.kind === 'title' && !agentId) found.titles[event.custom ? 'custom' : 'generated'] = offset;
    else if (event.kind === 'clientCost' && !agentId) found.clientCost = { usd: event.usd, until: 0, offset };
    else if (event.kind === 'response') {
      this.addCall(event.call, offset, agentId);
      this.opening ??= { cwd, sessionId };
    } else if (event.kind === 'subagentMessage' && event.record.event.kind === 'response') {
      this.addCall(event.record.event.call, offset, event.agentId);
    }
  }

  addSideCall({ event }: TranscriptRecord): void {
    if (event.kind === 'sideCallSent') this.sideCallModel = event.model;
    if (event.kind === 'sideCallAnswered') this.addCall(withModel(event.call, this.sideCallModel), 0, undefined);
  }

  private addCall(call: Call, offset: number, agentId: string | undefined): void {
    const { open } = this;
    if (open?.call.id !== call.id || inputOf(open.call) !== inputOf(call)) {
      this.close();
      this.open = { call, offset, agentId };
    } else if (supersedes(call, open.call)) open.call = call;
  }

  finish(): Digest {
    this.close();
    return { calls: this.calls.build(), ...this.found, ...this.opening };
  }

  private close(): void {
    if (this.open) this.calls.add(this.open.call, this.open.offset, this.open.agentId);
    this.open = undefined;
  }
}
