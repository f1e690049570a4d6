import { RECENT_REQUESTS, type Request, type Step } from '../context/types';
import type { ModelTable, Tokenizer } from '../pricing/models';
import { type Calibration, Sum, sumMeasures } from '../tokens/sum';
import { USUAL_TOKENIZER_RATIO } from '../tokens/tokenizers';
import type { Weights } from '../tokens/weights';
import { adapt } from './adaptation';
import type { Observation } from './spreads';
import { countsOf, startsTurn } from './steps';
import { type CountedStep, REMINDER_TOKENS, recordsAttachments, remindedSteps } from './unrecorded';

/** A step holds the reply of the request before it, and names tools called there, so two are left to spare. */
const KEPT_REQUESTS = RECENT_REQUESTS - 2;
/** The usual ratio counts as this many tokens of evidence, for the part of the context that is not recent. */
const USUAL_RATIO_TOKENS = 5000;

interface Reading {
  counts: Omit<Observation, 'age'>[];
  fitted: Record<Tokenizer, number>;
}

/** Apart from the class, so that it is no part of a saved state. */
const readings = new WeakMap<Request, Reading>();

/** A thread's latest requests, and what they teach. Nothing is computed until it is asked for. */
export class Recent {
  readonly requests: Request[] = [];
  private adapted: Calibration | undefined;
  private ratio: number | undefined;

  constructor(
    private readonly models: ModelTable,
    private readonly weights: Weights,
  ) {}

  push(request: Request): void {
    if (this.requests.push(request) > KEPT_REQUESTS) this.requests.shift();
    this.adapted = this.ratio = undefined;
  }

  /** An earlier response's counts or content have changed. */
  revise(): void {
    for (const request of this.requests) readings.delete(request);
    this.adapted = this.ratio = undefined;
  }

  /** From the requests to the model used last: another model frames its messages differently. */
  calibration(): Calibration {
    if (this.adapted) return this.adapted;
    const { key, tokenizer } = this.models.get(this.requests.at(-1)?.model ?? '');
    const own = this.requests.filter((request) => this.models.get(request.model).key === key).reverse();
    const last = own[0]?.step;
    const reminded = last && !last.rewound ? this.reminded(last, own[0]) : undefined;
    const observations = own.flatMap((request, age): Observation[] => {
      const { step, model, sent } = request;
      const [added, ...others] = this.read(request).counts.map((count) => ({ ...count, age }));
      if (!step || !added) return [];
      const dropped = this.droppedThinking(step, model, sent?.keepsThinking);
      const reminders = reminded?.has(step) ? 1 : 0;
      if (dropped || reminders) {
        added.sum = added.sum
          .copy()
          .count('droppedThinking', -dropped, 1)
          .count('reminder', reminders, REMINDER_TOKENS);
      }
      return [added, ...others];
    });
    this.adapted = adapt(observations, tokenizer);
    return this.adapted;
  }

  tokenizerRatio(): number {
    if (this.ratio) return this.ratio;
    const total = { old: USUAL_RATIO_TOKENS, new: USUAL_RATIO_TOKENS * USUAL_TOKENIZER_RATIO };
    for (const request of this.requests) {
      const { fitted } = this.read(request);
      total.old += fitted.old;
      total.new += fitted.new;
    }
    this.ratio = total.new / total.old;
    return this.ratio;
  }

  /** `step` and those that led to it without a break, newest first. */
  *chainOf(step: Step): Generator<Step> {
    for (let link: Step | undefined = step; link?.from && (link === step || !link.rewound); link = link.from.step) {
      yield link;
      if (!this.requests.includes(link.from)) return;
    }
  }

  /** Which of `step` and those before it hold a reminder that no record shows. `ending` is the request it led to. */
  reminded(step: Step, ending?: Request): Set<Step> {
    const version = step.from?.version;
    if (recordsAttachments(version)) return new Set();
    const steps: CountedStep[] = [];
    for (const link of this.chainOf(step)) {
      steps.unshift({ step: link, counted: ending && this.read(ending).counts[0] });
      ending = link.from;
    }
    return remindedSteps(steps, version);
  }

  /** Older models lose a turn's thinking at the next prompt, unless the client asks the API to keep it. */
  droppedThinking(step: Step, modelId: string, keepsThinking = false): number {
    const { dropsThinking, tokenizer } = this.models.get(modelId);
    if (!dropsThinking || keepsThinking || !startsTurn(step)) return 0;
    const sum = new Sum(tokenizer, this.weights);
    for (const link of this.chainOf(step)) {
      if (link !== step && startsTurn(link)) break;
      for (const item of link.reply) if (item.kind === 'thinking') sum.add(item.measure);
    }
    return sum.tokens();
  }

  private read(request: Request): Reading {
    let reading = readings.get(request);
    if (!reading) {
      const { tokenizer } = this.models.get(request.model);
      const counted = countsOf(request, (measures) => sumMeasures(measures, tokenizer, this.weights).fitted);
      const all = counted.flatMap(({ measures }) => measures);
      reading = {
        counts: counted.map(({ measures, actual }) => ({
          sum: sumMeasures(measures, tokenizer, this.weights),
          actual,
        })),
        fitted: {
          old: sumMeasures(all, 'old', this.weights).tokens(),
          new: sumMeasures(all, 'new', this.weights).tokens(),
        },
      };
      readings.set(request, reading);
    }
    return reading;
  }
}
