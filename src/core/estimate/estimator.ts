import type { Item, Request, Step } from '../conversation/history';
import type { ContextSize, ThreadState } from '../conversation/state';
import type { Model, ModelTable, Tokenizer } from '../cost/models';
import { inputOf } from '../transcript/usage';
import { tokensOf } from './measure';
import { convertTokens, USUAL_TOKENIZER_RATIO } from './tokenizers';

const sum = (items: Item[], tokenizer: Tokenizer): number =>
  items.reduce((total, item) => total + tokensOf(item.measure, tokenizer), 0);

/** Sizes one thread's context: the last response's exact counts, and an estimate of all that came since. */
export class Estimator {
  /** The system prompt, tools and memory, in the last request's tokenizer. */
  baseTokens = 20_000;
  tokenizerRatio = USUAL_TOKENIZER_RATIO;
  private tokenizer: Tokenizer = 'new';

  constructor(private readonly models: ModelTable) {}

  /** `request` has just shown what `step` really came to. */
  learn(step: Step, request: Request): void {
    this.tokenizer = this.models.get(request.model).tokenizer;
    if (!step.from && !step.compaction)
      this.baseTokens = Math.max(0, inputOf(request.call) - sum(step.added, this.tokenizer));
  }

  tokensOf(item: Item): number {
    return tokensOf(item.measure, this.tokenizer);
  }

  size({ from, added, removed }: Step, { tokenizer }: Model): ContextSize {
    const known = from ? inputOf(from.call) + from.call.output : this.baseTokens;
    const kept = convertTokens(Math.max(0, known - (removed?.tokens ?? 0)), this.tokenizer, tokenizer);
    const exact = from && tokenizer === this.tokenizer ? kept : 0;
    const tokens = kept + sum(added, tokenizer);
    return { tokens, exact, estimated: tokens - exact, upper: tokens + Math.ceil((tokens - exact) / 4) };
  }

  compactionOf(tokens: number, _model: Model): ThreadState['compaction'] {
    return { summaryTokens: 5000, tokensAfter: Math.min(tokens, this.baseTokens + 15_000) };
  }
}
