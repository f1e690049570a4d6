import { imagesAfter } from '../context/images';
import type { ThreadState } from '../context/state';
import type { Item, Request } from '../context/types';
import type { Tokenizer } from '../pricing/models';
import { tokensOf } from '../tokens/measure';
import { convertTokens } from '../tokens/tokenizers';
import { cachedOf, inputOf } from '../transcript/usage';
import type { Thread } from './thread';

const TYPICAL_OVER = 20;
/** The cap on one Read. A larger step is a one-off, which would make every later request look as large. */
const LARGEST_USUAL_STEP = 25_000;
/** Medians of the public corpus, for a conversation too young to have its own. */
const USUAL = { growth: 1000, output: 250 };

function typicalOf(requests: Request[]): ThreadState['typical'] {
  const steps = requests.slice(-TYPICAL_OVER).flatMap(({ call, step }) => {
    const from = step?.rewound ? undefined : step?.from?.call;
    return from?.model === call.model
      ? [{ growth: Math.min(LARGEST_USUAL_STEP, Math.max(0, inputOf(call) - inputOf(from))), output: from.output }]
      : [];
  });
  if (!steps.length) return USUAL;
  const mean = (key: 'growth' | 'output') => Math.round(steps.reduce((sum, step) => sum + step[key], 0) / steps.length);
  return { growth: mean('growth'), output: mean('output') };
}

/** The size of the context before the first of some tool results. */
function tokensBefore(toolUseIds: string[], { requests, estimator }: Thread): number {
  const missing = new Set(toolUseIds);
  for (const { step } of requests.slice(-TYPICAL_OVER).reverse()) {
    for (const item of step?.added ?? []) if (item.kind === 'toolResult') missing.delete(item.toolUseId ?? '');
    if (!missing.size && toolUseIds.length && step?.from) return inputOf(step.from.call);
  }
  return estimator.baseTokens;
}

function comingBreakOf(thread: Thread): ThreadState['comingBreak'] {
  const { step, cache } = thread;
  const cause = cache.comingChange(step);
  if (cause) return { cause, keptTokens: cache.sharedTokens };
  return step.removed && { cause: 'history', keptTokens: tokensBefore(step.removed.toolUseIds, thread) };
}

const recentMissOf = ({ requests }: Thread) => requests.slice(-TYPICAL_OVER).findLast(({ miss }) => miss)?.miss;

const isFromUser = ({ kind, source, toolUseId }: Item): boolean =>
  kind === 'prompt' || source === 'file' || (kind === 'image' && !toolUseId);

function lastPromptTokensOf({ requests, step, estimator }: Thread, tokenizer: Tokenizer): number {
  const steps = [...requests.slice(-TYPICAL_OVER).map((request) => request.step), step];
  const items = steps.findLast((recent) => recent?.added.some(({ kind }) => kind === 'prompt'))?.added ?? [];
  return items
    .filter(isFromUser)
    .reduce((sum, { measure }) => sum + tokensOf(measure, tokenizer, estimator.calibration), 0);
}

export function stateOf(thread: Thread): ThreadState {
  const { step, estimator, cache, options } = thread;
  const last = thread.requests.at(-1);
  const model = options.models.get(cache.setup?.model ?? '');
  const caches = cache.caches();
  const isEmpty = !last && !step.added.length && !step.compaction;
  const context = isEmpty ? { tokens: 0, exact: 0, estimated: 0, upper: 0 } : estimator.size(step, model);
  const { tokenizerRatio } = estimator;
  const inNextTokenizer = (tokens: number) =>
    convertTokens(tokens, options.models.get(last?.model ?? '').tokenizer, model.tokenizer, tokenizerRatio);
  const images = imagesAfter(step);
  return {
    setup: cache.setup,
    chosenEffort: cache.chosenEffort,
    chosenAt: cache.chosenAt,
    context,
    cachedTokens: Math.min(
      context.tokens,
      inNextTokenizer(Math.min(last ? cachedOf(last.call) : 0, caches.at(-1)?.tokens ?? 0)),
    ),
    baseTokens: Math.min(context.tokens, estimator.base.tokens(model.tokenizer)),
    compaction: estimator.compactionOf(context.tokens, model, step),
    tokenizerRatio,
    calibration: estimator.calibration,
    caches,
    sharedTokens: cache.sharedTokens,
    comingBreak: comingBreakOf(thread),
    lastMiss: recentMissOf(thread),
    usOnly: last?.call.usOnly ?? false,
    provider: thread.provider,
    images: { ...images, unsent: step.added.filter((item) => item.kind === 'image').length },
    pastes: { ...cache.pastes },
    typical: typicalOf(thread.requests),
    limits: { ...thread.currentLimits() },
    requests: thread.requestCount,
    lastRequestId: last?.call.id,
    activity: thread.activity.state,
    lastPromptAt: thread.activity.lastPromptAt,
    lastPromptTokens: lastPromptTokensOf(thread, model.tokenizer),
    lastEventAt: thread.activity.lastEventAt,
  };
}
