import type { Snapshot } from '../context/state';
import { Ledger } from '../pricing/ledger';
import { RecentMap } from '../recent-map';
import type { ShapeEvent, TranscriptRecord } from '../transcript/events';
import { Titles } from '../transcript/titles';
import { withModel } from '../transcript/usage';
import { Thread, type ThreadOptions } from './thread';
import { stateOf } from './thread-state';

/** Without `keepHistory`, the contexts of older subagents are let go. Their cost stays in the ledger. */
const FOLLOWED_SUBAGENTS = 50;

/** Which of a conversation's files a record is from. `root` is a subagent's file opened as a conversation itself. */
export type Source = { role: 'main' | 'root' | 'sideCalls' } | { role: 'subagent'; agentId: string };

export interface Subagent {
  thread: Thread;
  /** Known only from copies in the parent's `progress` records, which leave some messages out. */
  mirrored: boolean;
}

/** One conversation, from all of its files: the main thread, its subagents and its ledger. */
export class Conversation {
  readonly main: Thread;
  readonly ledger: Ledger;
  /** Least recently active first. */
  readonly subagents = new Map<string, Subagent>();
  /** System prompts and tool definitions, by hash. Only with `keepHistory`. */
  readonly shapes = new RecentMap<string, ShapeEvent>(1000);

  private badLines = 0;
  private readonly about: Pick<Snapshot, 'sessionId' | 'cwd'> = {};
  private readonly titles = new Titles();
  /** Old clients interleave subagents in the main file with no id, so each is told by its chain of parents. */
  private readonly inlineAgents = new RecentMap<string, string>(1000);
  private sideCallModel = 'unknown';
  private latestTime = 0;

  constructor(readonly options: ThreadOptions) {
    this.main = new Thread(options);
    this.ledger = new Ledger(options.models);
  }

  /** `record` is absent for a bad line. */
  add(record: TranscriptRecord | undefined, line: number, source: Source = { role: 'main' }): void {
    if (!record) this.badLines++;
    else if (source.role === 'sideCalls') this.addSideCall(record);
    else this.addToThread(record, line, source);
  }

  private addToThread(record: TranscriptRecord, line: number, source: Source): void {
    const { event } = record;
    if (event.kind === 'shape' && this.options.keepHistory) this.shapes.set(event.hash, event);
    if (event.kind === 'subagentMessage') this.addMirrored(event.agentId, event.record, line);

    const agentId = this.agentOf(record, source);
    if (event.kind === 'response') this.ledger.add(event.call, agentId ? 'subagent' : 'main', agentId);
    if (agentId) this.subagent(agentId, false).thread.add(record, line);
    else this.addToMain(record, line);
  }

  /** The thread that a record will go to. */
  threadOf(record: TranscriptRecord, source: Source): Thread {
    const agentId = this.agentOf(record, source);
    return agentId ? this.subagent(agentId, false).thread : this.main;
  }

  snapshot(): Snapshot {
    const subagents = [...this.subagents].map(([id, { thread }]) => ({
      ...stateOf(thread),
      id,
      usd: this.ledger.usdOf(id),
    }));
    return {
      ...this.about,
      title: this.titles.title,
      main: stateOf(this.main),
      subagents: subagents
        .filter((agent) => agent.requests)
        .sort((a, b) => (b.lastEventAt ?? 0) - (a.lastEventAt ?? 0)),
      cost: this.ledger.cost(),
      badLines: this.badLines,
    };
  }

  private addToMain(record: TranscriptRecord, line: number): void {
    const { event } = record;
    const { about } = this;
    about.cwd ??= record.cwd;
    about.sessionId = record.sessionId ?? about.sessionId;
    this.latestTime = Math.max(this.latestTime, record.time ?? 0);
    if (event.kind === 'clientCost') this.ledger.noteClientCost(event.usd, this.latestTime);
    this.titles.add(record);
    this.main.add(record, line);
  }

  private addSideCall({ event }: TranscriptRecord): void {
    if (event.kind === 'sideCallSent') this.sideCallModel = event.model;
    if (event.kind !== 'sideCallAnswered') return;
    this.ledger.add(withModel(event.call, this.sideCallModel), 'compaction');
  }

  private addMirrored(agentId: string, record: TranscriptRecord, line: number): void {
    if (record.event.kind === 'response') this.ledger.add(record.event.call, 'subagent', agentId);
    const { thread, mirrored } = this.subagent(agentId, true);
    if (mirrored) thread.add(record, line);
  }

  private agentOf({ isSidechain, agentId, uuid, parentUuid }: TranscriptRecord, source: Source): string | undefined {
    if (source.role === 'subagent') return source.agentId;
    if (source.role !== 'main' || !isSidechain) return undefined;
    const id = agentId ?? this.inlineAgents.get(parentUuid ?? '') ?? uuid ?? 'inline';
    if (uuid) this.inlineAgents.set(uuid, id);
    return id;
  }

  /** A subagent's own records take over from the mirror of it. */
  private subagent(id: string, mirrored: boolean): Subagent {
    const known = this.subagents.get(id);
    const subagent = known && (mirrored || !known.mirrored) ? known : { thread: new Thread(this.options), mirrored };
    this.subagents.delete(id);
    this.subagents.set(id, subagent);
    if (!this.options.keepHistory && this.subagents.size > FOLLOWED_SUBAGENTS) {
      const [oldest = ''] = this.subagents.keys();
      this.subagents.delete(oldest);
    }
    return subagent;
  }
}
