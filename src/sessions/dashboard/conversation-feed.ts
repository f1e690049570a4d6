import { resolve } from 'node:path';
import { missesOf } from '../../core/analysis/analyse';
import { breakdownOf, burnRateOf } from '../../core/analysis/breakdown';
import { Carrying } from '../../core/analysis/carrying';
import { compositionOf } from '../../core/analysis/composition';
import { findingsOf } from '../../core/analysis/findings';
import type { ContextTree } from '../../core/analysis/nodes';
import { timelineOf } from '../../core/analysis/timeline';
import { treeOf } from '../../core/analysis/tree';
import type { Finding } from '../../core/analysis/types';
import { whatIf } from '../../core/analysis/what-if';
import type { Snapshot } from '../../core/context/state';
import type { Conversation } from '../../core/conversation/conversation';
import type { WorkerMessage } from '../../core/dashboard/host-messages';
import type { ViewRequest } from '../../core/dashboard/page-messages';
import { subagentRowsOf } from '../../core/dashboard/subagent-rows';
import { diffTimeline, NO_TIMELINE, type PackedTimeline, packTimeline } from '../../core/dashboard/timeline-patch';
import type { ModelTable } from '../../core/pricing/models';
import { asText } from '../../core/transcript/json';
import { readJsonFile } from '../disk';
import { LiveConversation, type LiveUpdate } from '../live';
import { readRecord } from './record';

const MAX_MISSES = 500;

/** One conversation's analysis, of which each view pays for its own part only. */
export class ConversationFeed {
  private readonly live: LiveConversation;
  private update: LiveUpdate | undefined;
  private made: { tree?: ContextTree; timeline?: PackedTimeline; findings?: Finding[]; snapshot?: Snapshot } = {};
  private sentTimeline = NO_TIMELINE;
  /** Every path that the page has been shown. */
  private readonly paths = new Set<string | undefined>();

  constructor(
    readonly path: string,
    private readonly models: ModelTable,
    onChange: () => void,
    onError: (error: unknown) => void,
  ) {
    const onUpdate = (update: LiveUpdate) => {
      this.update = update;
      this.made = {};
      onChange();
    };
    this.live = new LiveConversation(path, { models, keepHistory: true }, { onUpdate, onError });
  }

  dispose(): void {
    this.live.dispose();
  }

  /** Nothing until the whole transcript has been read. */
  snapshot(): Snapshot | undefined {
    this.made.snapshot ??= this.whole()?.snapshot();
    return this.made.snapshot;
  }

  messagesFor(request: ViewRequest): WorkerMessage[] {
    if (this.update?.problem) throw new Error(`${this.path} (${this.update.problem})`);
    const [conversation, snapshot] = [this.whole(), this.snapshot()];
    if (!conversation || !snapshot) return [];
    const { models, made } = this;
    const { ledger } = conversation;
    const tree = () => (made.tree ??= treeOf(conversation));
    switch (request.view) {
      case 'subagents': {
        const rows = subagentRowsOf(conversation, snapshot, { now: Date.now(), models }, (id) => this.labelOf(id));
        return [{ type: 'subagents', rows }];
      }
      case 'cost': {
        const all = missesOf(conversation);
        const misses = all.slice(-MAX_MISSES).reverse();
        return [{ type: 'cost', breakdown: breakdownOf(ledger, models), misses, missCount: all.length }];
      }
      case 'context': {
        const composition = compositionOf(tree(), new Carrying(tree()));
        const items = composition.categories.flatMap(({ groups }) => groups.flatMap((group) => group.items));
        for (const { path } of [...items, ...composition.heaviest, ...composition.files]) this.paths.add(path);
        return [{ type: 'context', composition }];
      }
      case 'savings': {
        made.findings ??= findingsOf(conversation, tree(), new Carrying(tree()), missesOf(conversation));
        const { tokens: _, ...replay } = whatIf(conversation, request.policy, tree());
        for (const finding of made.findings) if ('path' in finding) this.paths.add(finding.path);
        return [{ type: 'savings', findings: made.findings, whatIf: replay }];
      }
      default: {
        if (made.timeline) return [];
        made.timeline = packTimeline(timelineOf(tree(), conversation));
        const patch = diffTimeline(this.sentTimeline, made.timeline);
        this.sentTimeline = made.timeline;
        return [
          { type: 'burnRate', burnRate: burnRateOf(ledger, models) },
          { type: 'timeline', patch },
        ];
      }
    }
  }

  /** The full path of a file that the conversation names. */
  fileAt(path: string): string | undefined {
    return this.paths.has(path) ? resolve(this.snapshot()?.cwd ?? '', path) : undefined;
  }

  /** A subagent without a file of its own is recorded in the main transcript. */
  recordAt(line: number, agentId: string | undefined): { path: string; text: string } | undefined {
    const agent = agentId === undefined ? undefined : this.whole()?.subagents.get(agentId);
    if (agentId !== undefined && !agent) return undefined;
    const path = (!agent?.mirrored && this.fileOf(agentId)) || this.path;
    const text = readRecord(path, line);
    return text === undefined ? undefined : { path, text };
  }

  private fileOf(agentId: string | undefined): string | undefined {
    return this.live.files.find(({ source }) => source.role === 'subagent' && source.agentId === agentId)?.path;
  }

  private labelOf(agentId: string): string | undefined {
    const meta = readJsonFile(this.fileOf(agentId)?.replace(/\.jsonl$/, '.meta.json') ?? '');
    return asText(meta.description) ?? asText(meta.agentType);
  }

  private whole(): Conversation | undefined {
    return this.update?.conversation && this.update.complete ? this.update.conversation : undefined;
  }
}
