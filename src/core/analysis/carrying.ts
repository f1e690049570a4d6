import { ratesFor } from '../pricing/price';
import { type ContextNode, type ContextTree, type Placed, sizeAt } from './nodes';
import { type Piece, totalOf } from './pieces';

export interface Carried {
  requests: number;
  tokens: number;
  usd: number;
}

const nothing = (): Carried => ({ requests: 0, tokens: 0, usd: 0 });

/** The price of a token that the request added, and of one that it resent. A miss falls on those resent. */
function tokenPrices({ request, model, tokens, pieces }: ContextNode): { added: number; resent: number } | undefined {
  const rates = request && ratesFor(model, tokens, request.call);
  if (!rates) return undefined;
  const { input, cacheRead, cacheWrite5m, cacheWrite1h } = request.call;
  const paid = tokens - cacheRead;
  const paidUsd = input * rates.input + cacheWrite5m * rates.cacheWrite5m + cacheWrite1h * rates.cacheWrite1h;
  const added = totalOf(pieces);
  const addedUsd = added > paid ? paidUsd + (added - paid) * rates.cacheRead : paid && (paidUsd * added) / paid;
  const resentUsd = paidUsd + cacheRead * rates.cacheRead - addedUsd;
  return { added: added && addedUsd / added, resent: tokens - added > 0.5 ? resentUsd / (tokens - added) : 0 };
}

/** What it cost to keep each piece in the context. Over all pieces, that is the price of every request's input. */
export class Carrying {
  /** False when no request has a known price. */
  readonly priced: boolean;
  /** For one token of a node's context: over its descendants, and its price in the node itself. */
  private readonly onward = new Map<ContextNode, Carried & { added: number; resent: number }>();
  private readonly removedAt = new Map<Piece, ContextNode[]>();

  constructor({ nodes }: ContextTree) {
    let priced = nodes.length === 0;
    for (const node of nodes) {
      const prices = tokenPrices(node);
      priced ||= prices !== undefined;
      this.onward.set(node, { requests: 0, tokens: 0, usd: 0, added: prices?.added ?? 0, resent: prices?.resent ?? 0 });
      for (const { piece } of node.removed) this.removedAt.set(piece, [...(this.removedAt.get(piece) ?? []), node]);
    }
    this.priced = priced;
    for (const node of [...nodes].reverse()) {
      const parent = node.parent && this.onward.get(node.parent);
      if (parent) add(parent, this.resentFrom(node), node.scale);
    }
  }

  /** One token of `node`'s context, over the requests after it. */
  after(node: ContextNode): Carried {
    return this.onward.get(node) ?? nothing();
  }

  /** The price of a piece's first sending. */
  firstUsd({ piece, node }: Placed): number {
    return piece.tokens * (this.onward.get(node)?.added ?? 0);
  }

  of(placed: Placed): Carried {
    const { piece, node } = placed;
    const own = this.onward.get(node);
    if (!own) return nothing();
    const carried = { requests: 1, tokens: piece.tokens, usd: this.firstUsd(placed) };
    add(carried, own, piece.tokens);
    for (const end of this.removedAt.get(piece) ?? []) add(carried, this.resentFrom(end), sizeAt(placed, end), -1);
    return carried;
  }

  /** Dollars, or `null` where there are no prices. */
  known(usd: number): number | null {
    return this.priced ? usd : null;
  }

  private resentFrom(node: ContextNode): Carried {
    const { requests, tokens, usd } = this.after(node);
    return { requests: requests + 1, tokens: tokens + 1, usd: usd + (this.onward.get(node)?.resent ?? 0) };
  }
}

function add(total: Carried, perToken: Carried, tokens: number, sign = 1): void {
  total.requests += sign * perToken.requests;
  total.tokens += sign * perToken.tokens * tokens;
  total.usd += sign * perToken.usd * tokens;
}
