import type { Source } from '../../core/conversation/conversation';
import { type Digest, type Landmark, type LoggedCall, logged } from '../../core/history/digest';
import type { TranscriptEvent, TranscriptRecord } from '../../core/transcript/events';
import { inputOf, supersedes, withModel } from '../../core/transcript/usage';
import { withFile } from '../tail';
import { NEWLINE, type Range, readRuns } from './chunks';
import { latestTimeBefore, recordIn, recordsIn } from './records';
import { Sieve } from './sieve';

/** A line without one of these holds no billed response and no landmark. Every token count's key ends like the first. */
const WORDS = [
  'put_tokens"',
  'max_tokens"',
  't_boundary"',
  'and-stdout>',
  'uest-route"',
  'cost-state"',
  'stom-title"',
  ...[...',} \t\r'].map((next) => `"ai-title"${next}`),
];

let sieve: Sieve | undefined;

export interface ScanJob extends Range {
  path: string;
  role: Source['role'];
}

function landmarkKind(event: TranscriptEvent): Landmark['kind'] | undefined {
  if (event.kind === 'title') return event.custom ? 'customTitle' : 'generatedTitle';
  if (event.kind === 'user') return event.outcome && 'command';
  return event.kind === 'compaction' || event.kind === 'route' || event.kind === 'clientCost' ? event.kind : undefined;
}

/** Builds a digest from records. Those that it has no use for may be left out. */
export class Digester {
  readonly digest: Digest = { calls: [], landmarks: [] };
  private sideCallModel = 'unknown';

  add({ event, isSidechain, agentId, cwd, sessionId }: TranscriptRecord, offset: number): void {
    const { digest } = this;
    const agent = isSidechain ? (agentId ?? 'inline') : undefined;
    if (event.kind === 'response') {
      this.addCall(logged(event.call, offset, agent, false));
      digest.sessionId ??= sessionId;
      digest.cwd ??= cwd;
    } else if (event.kind === 'subagentMessage') {
      const nested = event.record.event;
      if (nested.kind === 'response') this.addCall(logged(nested.call, offset, event.agentId, true));
    } else {
      const kind = landmarkKind(event);
      if (kind) digest.landmarks.push({ kind, offset, agentId: agent });
      if (event.kind === 'clientCost' && !agent) digest.clientCost = { usd: event.usd, until: 0, offset };
    }
  }

  addSideCall({ event }: TranscriptRecord, offset: number): void {
    if (event.kind === 'sideCallSent') this.sideCallModel = event.model;
    if (event.kind !== 'sideCallAnswered') return;
    this.addCall(logged(withModel(event.call, this.sideCallModel), offset, undefined, false));
  }

  /** The records of one response mostly follow each other, and are kept as one. */
  private addCall(call: LoggedCall): void {
    const { calls } = this.digest;
    const last = calls[calls.length - 1];
    const continues = last?.id === call.id && last.agentId === call.agentId && inputOf(last) === inputOf(call);
    if (!continues) calls.push(call);
    else if (supersedes(call, last)) calls[calls.length - 1] = logged(call, last.offset, last.agentId, last.mirrored);
  }
}

function sift(descriptor: number, range: Range, digester: Digester): void {
  sieve ??= new Sieve(WORDS);
  const words = sieve;
  readRuns(descriptor, range, (bytes, from, to, base) => {
    const run = bytes.subarray(0, to);
    const probes = new Int32Array(bytes.buffer, 0, to >> 2);
    let found = words.find(run, probes, from, to);
    while (found >= 0) {
      const start = run.lastIndexOf(NEWLINE, found) + 1;
      const end = run.indexOf(NEWLINE, found) + 1 || to;
      const record = recordIn(run, start, end);
      if (record) digester.add(record, base + start);
      found = words.find(run, probes, end, to);
    }
  });
}

/** The digest of one range of a file. Throws when the file cannot be read. */
export function scan(job: ScanJob): Digest {
  const digester = new Digester();
  const { digest } = digester;
  withFile(job.path, (descriptor) => {
    if (job.role === 'sideCalls') recordsIn(descriptor, job, (record, offset) => digester.addSideCall(record, offset));
    else sift(descriptor, job, digester);
    if (digest.clientCost) digest.clientCost.until = latestTimeBefore(descriptor, digest.clientCost.offset);
  });
  return digest;
}
