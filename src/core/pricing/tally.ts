import { billedParts, type Call, cacheWriteOf } from '../transcript/usage';
import type { ModelTable } from './models';
import { type Price, priceCall } from './price';

export interface Totals {
  requests: number;
  inputTokens: number;
  outputTokens: number;
  cacheWriteTokens: number;
  cacheReadTokens: number;
  /** `null` when there were requests and none could be priced. */
  usd: number | null;
  unpricedRequests: number;
  inputEquivalentTokens: number;
  usdByKind: Record<'input' | 'output' | 'cacheWrite' | 'cacheRead' | 'webSearch', number>;
}

/** Money is summed in whole billionths of a dollar, so that a total does not depend on the order of its calls. */
const NANO = 1e9;

/** Sums calls. A call can be taken back when a later copy replaces it. */
export class Tally {
  private requests = 0;
  private unpriced = 0;
  private equivalents = 0;
  private readonly tokens = { input: 0, output: 0, cacheWrite: 0, cacheRead: 0 };
  private readonly nano = { input: 0, output: 0, cacheWrite: 0, cacheRead: 0, webSearch: 0 };

  add(call: Call, price: Price | undefined, sign: 1 | -1 = 1): void {
    const { tokens, nano } = this;
    this.requests += sign;
    for (const part of billedParts(call)) {
      tokens.input += sign * part.input;
      tokens.output += sign * part.output;
      tokens.cacheWrite += sign * cacheWriteOf(part);
      tokens.cacheRead += sign * part.cacheRead;
    }
    if (!price) {
      this.unpriced += sign;
      return;
    }
    this.equivalents += sign * Math.round(price.inputEquivalents);
    nano.input += sign * Math.round(price.input * NANO);
    nano.output += sign * Math.round(price.output * NANO);
    nano.cacheWrite += sign * Math.round(price.cacheWrite * NANO);
    nano.cacheRead += sign * Math.round(price.cacheRead * NANO);
    nano.webSearch += sign * Math.round(price.webSearch * NANO);
  }

  merge(other: Tally): void {
    this.requests += other.requests;
    this.unpriced += other.unpriced;
    this.equivalents += other.equivalents;
    for (const kind of Object.keys(this.tokens) as (keyof Tally['tokens'])[]) this.tokens[kind] += other.tokens[kind];
    for (const kind of Object.keys(this.nano) as (keyof Tally['nano'])[]) this.nano[kind] += other.nano[kind];
  }

  totals(): Totals {
    const { input, output, cacheWrite, cacheRead, webSearch } = this.nano;
    const nothingPriced = this.requests > 0 && this.unpriced === this.requests;
    return {
      requests: this.requests,
      inputTokens: this.tokens.input,
      outputTokens: this.tokens.output,
      cacheWriteTokens: this.tokens.cacheWrite,
      cacheReadTokens: this.tokens.cacheRead,
      usd: nothingPriced ? null : (input + output + cacheWrite + cacheRead + webSearch) / NANO,
      unpricedRequests: this.unpriced,
      inputEquivalentTokens: this.equivalents,
      usdByKind: {
        input: input / NANO,
        output: output / NANO,
        cacheWrite: cacheWrite / NANO,
        cacheRead: cacheRead / NANO,
        webSearch: webSearch / NANO,
      },
    };
  }
}

export function totalsOf(calls: Call[], models: ModelTable): Totals {
  const tally = new Tally();
  for (const call of calls) tally.add(call, priceCall(call, models));
  return tally.totals();
}
