import type { Request, Step } from '../context/types';
import type { Model } from '../pricing/models';
import type { Piece } from './pieces';

/**
 * The context of one request, as a change to its parent's: rewinds make a tree of them, and compactions new roots.
 * It is the parent's, less `removed`, times `scale`, with `pieces` added.
 */
export interface ContextNode {
  /** Absent for the request that has not been sent yet. */
  request: Request | undefined;
  step: Step;
  model: Model;
  parent: ContextNode | undefined;
  /** Shared by all nodes since the same start or compaction. */
  root: { baseTokens: number };
  tokens: number;
  removed: Placed[];
  /** Not 1 after a change of tokenizer, or where the context shrank and no record says what left it. */
  scale: number;
  /** The product of the scales from the root to here. */
  stretch: number;
  pieces: Piece[];
  /** In the order of `CATEGORIES`. */
  sums: number[];
}

export interface Placed {
  piece: Piece;
  node: ContextNode;
}

export const sizeAt = ({ piece, node }: Placed, later: ContextNode): number =>
  (piece.tokens * later.stretch) / node.stretch;

/** From the root down to `last`, or from the nearest node that `isFirst`. */
export function chainTo(last: ContextNode, isFirst: (node: ContextNode) => boolean = () => false): ContextNode[] {
  const chain: ContextNode[] = [];
  for (let node: ContextNode | undefined = last; node; node = isFirst(node) ? undefined : node.parent) chain.push(node);
  return chain.reverse();
}

export const placedIn = (nodes: ContextNode[]): Placed[] =>
  nodes.flatMap((node) => node.pieces.map((piece) => ({ piece, node })));

/** The pieces of a chain that are still in the context at its end, oldest first. */
export function piecesIn(chain: ContextNode[]): Placed[] {
  const gone = new Set(chain.flatMap((node) => node.removed.map(({ piece }) => piece)));
  return placedIn(chain).filter(({ piece }) => !gone.has(piece));
}

export interface ContextTree {
  /** One for each request of the main conversation, in the file's order, so parents come first. */
  nodes: SentNode[];
  /** The context now, as the gauge counts it. */
  next: ContextNode;
}

export type SentNode = ContextNode & { request: Request };
