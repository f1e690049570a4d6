import { resolve } from 'node:path';
import { analyse } from '../../core/analysis/analyse';
import { type ContextTree, treeOf } from '../../core/analysis/tree';
import type { Analysis } from '../../core/analysis/types';
import { whatIf } from '../../core/analysis/what-if';
import type { Conversation } from '../../core/conversation/conversation';
import type { Snapshot } from '../../core/conversation/state';
import type { ModelTable } from '../../core/cost/models';
import type { WorkerMessage } from '../../core/dashboard/host-messages';
import type { ViewRequest } from '../../core/dashboard/page-messages';
import { subagentRowsOf } from '../../core/dashboard/subagent-rows';
import { diffTimeline, NO_TIMELINE, packTimeline } from '../../core/dashboard/timeline-patch';
import { filesOf } from '../files';
import { LiveConversation, type LiveUpdate } from '../live';
import { readRecord } from './record';

const MAX_MISSES = 500;

/** One conversation's analysis, made when a view asks for it and kept until the transcript changes. */
export class ConversationFeed {
  private readonly live: LiveConversation;
  private update: LiveUpdate | undefined;
  private made: { tree?: ContextTree; analysis?: Analysis; snapshot?: Snapshot } = {};
  private sent = { timeline: NO_TIMELINE, from: undefined as Analysis | undefined };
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
    if (request.view === 'subagents') {
      const rows = subagentRowsOf(conversation, snapshot, { now: Date.now(), models: this.models });
      return [{ type: 'subagents', rows }];
    }
    this.made.tree ??= treeOf(conversation);
    this.made.analysis ??= analyse(conversation, this.made.tree);
    const { tree, analysis } = this.made;
    const { breakdown, burnRate, composition, findings, misses } = analysis;
    switch (request.view) {
      case 'cost':
        return [{ type: 'cost', breakdown, misses: misses.slice(-MAX_MISSES).reverse(), missCount: misses.length }];
      case 'context': {
        const items = composition.categories.flatMap(({ groups }) => groups.flatMap((group) => group.items));
        for (const { path } of [...items, ...composition.heaviest, ...composition.files]) this.paths.add(path);
        return [{ type: 'context', composition }];
      }
      case 'savings': {
        const { tokens: _, ...replay } = whatIf(conversation, request.policy, tree);
        for (const finding of findings) if ('path' in finding) this.paths.add(finding.path);
        return [{ type: 'savings', findings, whatIf: replay }];
      }
      default:
        return [{ type: 'burnRate', burnRate }, ...this.timelineNews(analysis)];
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
    const own = filesOf(this.path).find(({ source }) => source.role === 'subagent' && source.agentId === agentId);
    const { path } = (!agent?.mirrored && own) || this;
    const text = readRecord(path, line);
    return text === undefined ? undefined : { path, text };
  }

  private whole(): Conversation | undefined {
    return this.update?.conversation && this.update.complete ? this.update.conversation : undefined;
  }

  private timelineNews(analysis: Analysis): WorkerMessage[] {
    if (this.sent.from === analysis) return [];
    const timeline = packTimeline(analysis.timeline);
    const patch = diffTimeline(this.sent.timeline, timeline);
    this.sent = { timeline, from: analysis };
    return [{ type: 'timeline', patch }];
  }
}
