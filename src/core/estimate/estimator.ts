import type { ContextSize, ThreadState } from '../context/state';
import type { Item, Request, Step } from '../context/types';
import type { Model, ModelTable, Tokenizer } from '../pricing/models';
import type { Measure } from '../tokens/measure';
import { type Calibration, marginOf, type Sum, sumMeasures } from '../tokens/sum';
import { convertTokens } from '../tokens/tokenizers';
import { FITTED_WEIGHTS, type Weights } from '../tokens/weights';
import { inputOf } from '../transcript/usage';
import { Base } from './base';
import { filesToRestore, ifCompacted, unrecordedAfter } from './compaction';
import { Recent } from './recent';
import { addedMeasures, isAttachment, isPlaceholder, replyMeasures } from './steps';
import { REMINDER_TOKENS } from './unrecorded';

/** The upper bound's margin: tokens for reminders that the client does not record, and shares of what is uncertain. */
const MARGIN = { unrecorded: 260, converted: 0.1, base: 0.2, guessedBase: 1, removed: 0.25 };

/** A part of the context: its size, how much of that the API counted, and how much larger it could be. */
interface SizeTerm {
  tokens: number;
  exact?: number;
  margin?: number;
}

/** Sizes one thread's context: the last response's exact counts, and an estimate of all that came since. */
export class Estimator {
  readonly base: Base;
  readonly recent: Recent;
  /** The last request's. */
  private tokenizer: Tokenizer = 'new';

  constructor(
    private readonly models: ModelTable,
    private readonly weights: Weights = FITTED_WEIGHTS,
  ) {
    this.base = new Base(weights);
    this.recent = new Recent(models, weights);
  }

  /** The system prompt, tools and memory, in the last request's tokenizer. */
  get baseTokens(): number {
    return this.base.tokens(this.tokenizer);
  }

  /** The base converts as its own text does, and the rest as the recent steps do. */
  get tokenizerRatio(): number {
    const last = this.recent.requests.at(-1);
    const ratio = this.recent.tokenizerRatio();
    const rest = Math.max(1, (last ? inputOf(last.call) : 0) - this.baseTokens);
    const old = this.tokenizer === 'old' ? rest : rest / ratio;
    return (this.base.tokens('new') + old * ratio) / (this.base.tokens('old') + old);
  }

  get calibration(): Calibration {
    return this.recent.calibration();
  }

  /** `request` has just shown what `step` really came to. */
  learn(step: Step, request: Request): void {
    this.tokenizer = this.models.get(request.model).tokenizer;
    this.base.learn(step, request, this.tokenizer);
    this.recent.push(request);
  }

  /** More is now known of a request that the calibration has used. */
  relearn(request: Request): void {
    this.base.relearn(request);
    this.recent.revise();
  }

  /** By default in the last request's tokenizer. */
  tokensOf(item: Item, tokenizer = this.tokenizer): number {
    return Math.round(this.sumMeasures([item.measure], tokenizer).tokens(this.calibration));
  }

  /** A response's output tokens, with an estimate in place of a placeholder. */
  outputOf(request: Request): number {
    const reply = this.hiddenReply(request);
    return reply ? Math.max(request.call.output, Math.round(reply.tokens(this.calibration))) : request.call.output;
  }

  size(step: Step, model: Model): ContextSize {
    const { from, sending } = step;
    const { tokenizer } = model;
    const reshaped = from && this.base.change(from.sent?.shapeHash, sending?.shapeHash, tokenizer);
    // A new shape holds the definitions of the tools that were loaded.
    const items = reshaped === undefined ? step.added : step.added.filter((item) => item.kind !== 'toolDefinition');
    const unrecorded = unrecordedAfter(step, tokenizer, (item) => this.tokensOf(item, tokenizer));
    const parts: SizeTerm[] = [
      from ? this.carried(step, from, model) : this.system(step, tokenizer),
      this.added({ ...step, added: items }, tokenizer, this.recent.reminded(step).has(step)),
      { tokens: reshaped ?? 0, margin: Math.abs(reshaped ?? 0) * MARGIN.base },
      { tokens: unrecorded, margin: unrecorded },
    ];
    const total = (key: keyof SizeTerm) =>
      Math.max(0, Math.round(parts.reduce((sum, part) => sum + (part[key] ?? 0), 0)));
    const tokens = total('tokens');
    // What is partly estimated never passes for exact, even when the estimate takes tokens away.
    const exact = Math.max(0, Math.min(total('exact'), tokens - (total('margin') ? 1 : 0)));
    return { tokens, exact, estimated: tokens - exact, upper: tokens + total('margin') };
  }

  compactionOf(tokens: number, { tokenizer }: Model, step: Step): ThreadState['compaction'] {
    return ifCompacted(tokens, this.base.tokens(tokenizer), filesToRestore(this.recent.chainOf(step)), tokenizer);
  }

  /** The last request and its reply, less what has been taken out since. */
  private carried(step: Step, from: Request, model: Model): SizeTerm {
    const { tokenizer } = this.models.get(from.model);
    const reply = this.hiddenReply(from);
    const dropped = this.recent.droppedThinking(step, model.key, (step.sending ?? from.sent)?.keepsThinking);
    const droppedShare = Math.min(1, Math.max(0, 1 + (this.calibration.corrections.droppedThinking ?? 0)));
    const cleared = step.removed?.tokens ?? 0;
    const removed = cleared + dropped * droppedShare;
    const tokens = Math.max(0, inputOf(from.call) + this.outputOf(from) - removed);
    const margin = (reply ? marginOf(reply, this.calibration) : 0) + cleared * MARGIN.removed + dropped * droppedShare;
    if (tokenizer === model.tokenizer)
      return { tokens, exact: inputOf(from.call) + from.call.output - removed, margin };
    const converted = convertTokens(tokens, tokenizer, model.tokenizer, this.tokenizerRatio);
    return { tokens: converted, margin: margin + converted * MARGIN.converted };
  }

  private added(step: Step, tokenizer: Tokenizer, isReminded: boolean): SizeTerm {
    // Hooks that say nothing to the model are recorded too.
    const isSilent = (item: Item) => isAttachment(item) && !this.sumMeasures([item.measure], tokenizer).fitted;
    if (step.added.every(isSilent)) return { tokens: 0 };
    const sum = this.sumMeasures(addedMeasures(step), tokenizer).count('reminder', Number(isReminded), REMINDER_TOKENS);
    const unrecorded = Math.max(MARGIN.unrecorded, this.calibration.surprise);
    return { tokens: Math.max(1, sum.tokens(this.calibration)), margin: marginOf(sum, this.calibration) + unrecorded };
  }

  private system({ sending }: Step, tokenizer: Tokenizer): SizeTerm {
    const shapeHash = (sending ?? this.recent.requests.at(-1)?.sent)?.shapeHash;
    const tokens = this.base.systemTokens(tokenizer, shapeHash);
    return { tokens, margin: tokens * (this.base.isGuess ? MARGIN.guessedBase : MARGIN.base) };
  }

  /** The content of a response whose output count is a placeholder. */
  private hiddenReply(request: Request): Sum | undefined {
    if (request.stopReason) return undefined;
    const reply = this.sumMeasures(replyMeasures(request.reply), this.models.get(request.model).tokenizer);
    return request.reply.length && isPlaceholder(request, reply.fitted) ? reply : undefined;
  }

  private sumMeasures(measures: Measure[], tokenizer: Tokenizer): Sum {
    return sumMeasures(measures, tokenizer, this.weights);
  }
}
