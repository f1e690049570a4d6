import type { Request, Step } from '../context/types';
import type { Conversation } from '../conversation/conversation';
import { stateOf } from '../conversation/thread-state';
import { startsTurn } from '../estimate/steps';
import type { Model } from '../pricing/models';
import { inputOf } from '../transcript/usage';
import { type ContextNode, type ContextTree, chainTo, type Placed, piecesIn, type SentNode, sizeAt } from './nodes';
import { basePieces, estimated, type Piece, replyPieces, scaleTo, scaleWithin, totalOf, unnamed } from './pieces';
import { CATEGORIES } from './types';

class TreeBuilder {
  private readonly nodes = new Map<Request, ContextNode>();
  private baseTokens: number | undefined;

  constructor(private readonly conversation: Conversation) {}

  add(step: Step, tokens: number, model: Model, request?: Request): ContextNode {
    const parent = step.from && this.nodes.get(step.from);
    const root = parent?.root ?? { baseTokens: 0 };
    const sums = parent ? [...parent.sums] : CATEGORIES.map(() => 0);
    const node = { request, step, model, parent, root, tokens, removed: [], scale: 1, stretch: 1, pieces: [], sums };
    this.fill(node);
    if (request) this.nodes.set(request, node);
    return node;
  }

  private fill(node: ContextNode): void {
    if (node.parent) this.continueFrom(node.parent, node);
    else this.start(node);
    for (const piece of node.pieces) count(node, piece, piece.tokens);
  }

  private start(node: ContextNode): void {
    const { step, tokens, model, request } = node;
    const { shapes, main } = this.conversation;
    const added = estimated(step.added, model.tokenizer);
    const room = Math.max(0, tokens - totalOf(added));
    // What a compaction leaves beyond the known base and the summary is messages that it kept.
    const base = step.compaction ? Math.min(room, this.baseTokens ?? room) : room;
    const shape = shapes.get((request ? request.sent?.shapeHash : main.cache.setup?.shapeHash) ?? '');
    const kept = room > base ? [unnamed('prompts', 'kept', room - base)] : [];
    node.pieces = [...basePieces(base, shape, model.tokenizer), ...scaleTo(added, tokens - room), ...kept];
    node.root.baseTokens = base;
    this.baseTokens ??= base;
  }

  private continueFrom(parent: ContextNode, node: ContextNode): void {
    const { step, tokens, model } = node;
    const keepsThinking = (step.sending ?? step.from?.sent)?.keepsThinking;
    const dropsThinking = model.dropsThinking && !keepsThinking && startsTurn(step);
    const reply = replyPieces(step, model.tokenizer).filter((piece) => !dropsThinking || piece.category !== 'thinking');
    const added = estimated(step.added, model.tokenizer);
    node.removed = removedAt(node, parent, dropsThinking);
    let inherited = parent.tokens;
    for (const placed of node.removed) {
      inherited -= sizeAt(placed, parent);
      count(node, placed.piece, -sizeAt(placed, parent));
    }

    const growth = tokens - inherited;
    const expected = totalOf(reply) + totalOf(added);
    if (inherited > 0 && (growth < expected / 2 || model.tokenizer !== parent.model.tokenizer)) {
      node.pieces = scaleTo([...reply, ...added], Math.min(expected, tokens / 2));
      // Never quite 0, so that sizes can still be carried from one node to another.
      node.scale = Math.max(1e-6, (tokens - totalOf(node.pieces)) / inherited);
      node.sums = node.sums.map((sum) => sum * node.scale);
    } else if (growth - totalOf(reply) < totalOf(added) / 2) {
      node.pieces = scaleTo([...reply, ...added], growth);
    } else {
      node.pieces = [...reply, ...scaleWithin(added, growth - totalOf(reply), unnamed('system', 'unrecorded', 0))];
    }
    node.stretch = parent.stretch * node.scale;
  }
}

/** Results and images are looked for in the whole context, whose size the window bounds. */
function removedAt({ step, request }: ContextNode, parent: ContextNode, dropsThinking: boolean | undefined): Placed[] {
  const cleared = new Set<string | undefined>(step.removed?.toolUseIds);
  const dropped = request?.droppedImages ?? 0;
  const held = cleared.size || dropped ? piecesIn(chainTo(parent)) : [];
  const turn = dropsThinking ? chainTo(parent, (node) => startsTurn(node.step)) : [];
  return [
    ...held.filter(({ piece: { item } }) => item?.kind === 'toolResult' && cleared.has(item.toolUseId)),
    ...held.filter(({ piece }) => piece.category === 'images').slice(0, dropped),
    ...piecesIn(turn).filter(({ piece }) => piece.category === 'thinking'),
  ];
}

function count({ sums }: ContextNode, { category }: Piece, tokens: number): void {
  const index = CATEGORIES.indexOf(category);
  sums[index] = Math.max(0, (sums[index] ?? 0) + tokens);
}

export function treeOf(conversation: Conversation): ContextTree {
  const { main, options } = conversation;
  if (!options.keepHistory) throw new Error('Analysis needs a conversation that keeps its history.');
  const builder = new TreeBuilder(conversation);
  const nodes = main.requests.flatMap((request) => {
    const { step, call, model } = request;
    return step ? [builder.add(step, inputOf(call), options.models.get(model), request) as SentNode] : [];
  });
  const { context, setup } = stateOf(main);
  return { nodes, next: builder.add(main.step, context.tokens, options.models.get(setup?.model ?? '')) };
}
