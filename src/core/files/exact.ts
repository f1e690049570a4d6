import { sumOf } from '../lists';
import type { ModelTable, Tokenizer } from '../pricing/models';
import { ratesFor } from '../pricing/price';
import type { Count } from './count';

export const DEFAULT_BASE_URL = 'https://api.anthropic.com';
export const MAX_REQUEST_BYTES = 32_000_000;

/** The cheapest model still served on each tokenizer. */
const CHEAPEST: Record<Tokenizer, string> = { new: 'claude-haiku-5-5', old: 'claude-haiku-4-5' };
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** A key, with the one address that it may go to. */
export interface Access {
  apiKey: string;
  baseUrl: string;
}

export type ExactFailure =
  | { kind: 'noKey' | 'badKey' | 'badAddress' | 'declined' | 'noEndpoint' | 'keyRejected' }
  | { kind: 'redirected' | 'unreachable' | 'timedOut' | 'badAnswer' | 'tooLarge' | 'changed' }
  | { kind: 'refused'; status: number; message: string };

/** What is about to be sent. */
export interface Sending {
  /** Of the first input. */
  path: string;
  inputs: number;
  bytes: number;
  baseUrl: string;
}

/** One-token requests, for an address that cannot count for free. `usd` is by the upper bounds. */
export interface BilledOffer {
  model: string;
  modelName: string;
  usd: number | null;
}

export const isKey = (text: string): boolean => /^[!-~]+$/.test(text);

/** The key never crosses a network unencrypted, and the address holds nothing that is unsafe to show. */
export function isSafeAddress(text: string): boolean {
  if (!URL.canParse(text)) return false;
  const { protocol, hostname, username, password, search, hash } = new URL(text);
  if (username || password || search || hash) return false;
  return protocol === 'https:' || (protocol === 'http:' && LOOPBACK.test(hostname));
}

/** The API's id for a model that Claude Code, a cloud provider or a person may spell otherwise. */
export function apiModelOf(id: string, models: ModelTable): string {
  const { key, input, cloud } = models.get(id);
  const isRespelt = input !== undefined && (cloud || !id.startsWith('claude-'));
  return isRespelt ? `claude-${key}` : id.replace(/\[1m\]$/i, '');
}

export function billedOfferOf(counts: Count[], tokenizer: Tokenizer, models: ModelTable): BilledOffer {
  const model = models.get(CHEAPEST[tokenizer]);
  const usd = sumOf(counts, ({ upper }) => {
    const rates = ratesFor(model, upper, { fast: false, usOnly: false });
    return rates ? upper * rates.input + rates.output : Number.NaN;
  });
  return { model: CHEAPEST[tokenizer], modelName: model.name, usd: Number.isNaN(usd) ? null : usd };
}
