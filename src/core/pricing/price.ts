import { billedParts, type Call, inputOf } from '../transcript/usage';
import type { Model, ModelTable } from './models';

export const SHORT_TTL_SECONDS = 300;
export const LONG_TTL_SECONDS = 3600;

const SHORT_WRITE = 1.25;
const LONG_WRITE = 2;
const REGIONAL = 1.1;
const WEB_SEARCH_USD = 0.01;

/** USD for one token. */
export interface Rates {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite5m: number;
  cacheWrite1h: number;
}

type Surcharges = Pick<Call, 'fast' | 'usOnly'>;

/** The rates of a request with `inputTokens` of input, or nothing when the model's price is unknown. */
export function ratesFor(model: Model, inputTokens: number, { fast, usOnly }: Surcharges): Rates | undefined {
  const { input, output, cacheRead, longContext } = model;
  if (input === undefined || output === undefined || cacheRead === undefined) return undefined;
  let scale = 1e-6;
  if (fast) scale *= model.fastMultiplier ?? 1;
  if (usOnly || model.regional) scale *= REGIONAL;
  if (longContext && inputTokens > longContext.above) scale *= longContext.multiplier;
  return {
    input: input * scale,
    output: output * scale,
    cacheRead: cacheRead * scale,
    cacheWrite5m: input * SHORT_WRITE * scale,
    cacheWrite1h: input * LONG_WRITE * scale,
  };
}

export const writeRate = (rates: Rates, ttlSeconds: number): number =>
  ttlSeconds > SHORT_TTL_SECONDS ? rates.cacheWrite1h : rates.cacheWrite5m;

/** USD by kind of token. */
export interface Price {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  webSearch: number;
  usd: number;
  /** The token cost counted in the model's plain input tokens, for subscribers, who pay no dollars. */
  inputEquivalents: number;
}

export function priceCall(call: Call, models: ModelTable): Price | undefined {
  const webSearch = call.webSearches * WEB_SEARCH_USD;
  const price = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, webSearch, usd: webSearch, inputEquivalents: 0 };
  for (const part of billedParts(call)) {
    const model = models.get(part.model);
    const rates = ratesFor(model, inputOf(part), call);
    if (!rates) return undefined;
    const input = part.input * rates.input;
    const output = part.output * rates.output;
    const cacheRead = part.cacheRead * rates.cacheRead;
    const cacheWrite = part.cacheWrite5m * rates.cacheWrite5m + part.cacheWrite1h * rates.cacheWrite1h;
    const usd = input + output + cacheRead + cacheWrite;
    price.input += input;
    price.output += output;
    price.cacheRead += cacheRead;
    price.cacheWrite += cacheWrite;
    price.usd += usd;
    if (model.input) price.inputEquivalents += (usd * 1e6) / model.input;
  }
  return price;
}
