import type { Count } from '../../core/files/count';
import {
  type Access,
  apiModelOf,
  type BilledOffer,
  billedOfferOf,
  DEFAULT_BASE_URL,
  type ExactFailure,
  isKey,
  isSafeAddress,
  type Sending,
} from '../../core/files/exact';
import { sumOf } from '../../core/lists';
import type { ModelTable } from '../../core/pricing/models';
import { type Input, load } from './input';

/** The person who asked. Nothing is sent, and nothing is billed, before they say so. */
export interface Asker {
  progress(stage: 'estimating' | 'sending', done: number, total: number): unknown;
  maySend(sending: Sending): boolean | Promise<boolean>;
  mayBill(offer: BilledOffer): boolean | Promise<boolean>;
}

export interface Counted {
  input: Input;
  count: Count;
}

export const accessFromEnvironment = (): Access => ({
  apiKey: process.env.ANTHROPIC_API_KEY?.trim() ?? '',
  baseUrl: process.env.ANTHROPIC_BASE_URL?.trim() || DEFAULT_BASE_URL,
});

/** The API objects to this input, and may well take the next. */
const isAboutInput = (failure: ExactFailure): boolean =>
  failure.kind === 'tooLarge' || (failure.kind === 'refused' && [400, 413].includes(failure.status));

/** Replaces each estimate that the API can count, and returns the first reason why one was not. */
export async function makeExact(
  all: Counted[],
  { access, model, models }: { access: Access; model: string; models: ModelTable },
  asker: Asker,
): Promise<ExactFailure | undefined> {
  if (!isKey(access.apiKey)) return { kind: access.apiKey ? 'badKey' : 'noKey' };
  if (!isSafeAddress(access.baseUrl)) return { kind: 'badAddress' };
  const counted = all.filter(({ count }) => !count.exact);
  if (!counted[0]) return undefined;
  const bytes = sumOf(counted, ({ count }) => count.bytes);
  const sending = { path: counted[0].input.path, inputs: counted.length, bytes, baseUrl: access.baseUrl };
  if (!(await asker.maySend(sending))) return { kind: 'declined' };

  // Importing this loads the SDK, which is a bundle of its own.
  const { askApi } = await import('./api');
  let way = { model: apiModelOf(model, models), billed: false };
  let failure: ExactFailure | undefined;
  for (const [index, { input, count }] of counted.entries()) {
    asker.progress('sending', index, counted.length);
    // Read again rather than kept, so that memory holds one input at a time.
    const loaded = load(input);
    if (typeof loaded === 'string') {
      failure ??= { kind: 'changed' };
      continue;
    }
    let answer = await askApi(access, loaded.content.parts, way);
    if (typeof answer === 'object' && answer.kind === 'noEndpoint' && !way.billed) {
      const rest = counted.slice(index).map(({ count }) => count);
      const offer = billedOfferOf(rest, models.get(model).tokenizer, models);
      if (!(await asker.mayBill(offer))) return answer;
      way = { model: offer.model, billed: true };
      answer = await askApi(access, loaded.content.parts, way);
    }
    if (typeof answer === 'number') Object.assign(count, { tokens: answer, upper: answer, exact: true });
    else if (isAboutInput(answer)) failure ??= answer;
    else return answer;
  }
  return failure;
}
