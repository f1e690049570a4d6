import type { Request, Step } from '../context/types';
import type { Tokenizer } from '../pricing/models';
import { RecentMap } from '../recent-map';
import { type Measure, measureShape } from '../tokens/measure';
import { sumMeasures } from '../tokens/sum';
import { convertTokens } from '../tokens/tokenizers';
import type { Weights } from '../tokens/weights';
import type { ShapeEvent } from '../transcript/events';
import { inputOf } from '../transcript/usage';
import { addedMeasures, isAttachment } from './steps';

/** The median of the public corpus, on the older tokenizer. */
const USUAL_SYSTEM_TOKENS = 20_000;
/** Past these, what the first request holds beyond its messages is history that the file lacks, and compacts away. */
const LARGEST_SYSTEM_TOKENS = 120_000;
const SHAPE_SLACK_TOKENS = 10_000;
const KEPT_SHAPES = 8;

interface Opening {
  requestId: string;
  tokenizer: Tokenizer;
  /** The part of the first request that the transcript's messages do not show. */
  system: number;
  /** The attachments that every conversation opens with, such as memory files and the list of skills. */
  standing: number;
  shape: Measure | undefined;
  /** Tokens on the newer tokenizer for each on the older, when the shape shows it. Prose grows more than code. */
  ratio: number | undefined;
}

/** The part of the context that is there before any conversation: the system prompt, tools and memory. */
export class Base {
  private readonly shapes = new RecentMap<string, Measure>(KEPT_SHAPES);
  private latestShape: Measure | undefined;
  private opening: Opening | undefined;

  constructor(private readonly weights: Weights) {}

  addShape(shape: ShapeEvent): void {
    this.latestShape = measureShape(shape);
    this.shapes.set(shape.hash, this.latestShape);
  }

  learn(step: Step, request: Request, tokenizer: Tokenizer): void {
    const input = inputOf(request.call);
    if (!this.opening) {
      const standing = step.added.filter((item) => isAttachment(item) && !item.path);
      const unexplained = Math.max(0, input - this.tokensOf(addedMeasures(step), tokenizer));
      const measures = standing.map((item) => item.measure);
      const shape = this.shapes.get(request.sent?.shapeHash ?? '');
      const expected = this.systemTokens(tokenizer, request.sent?.shapeHash);
      const plausible = shape ? expected * 2 + SHAPE_SLACK_TOKENS : LARGEST_SYSTEM_TOKENS;
      this.opening = {
        requestId: request.call.id,
        tokenizer,
        system: unexplained > plausible ? expected : unexplained,
        standing: Math.min(input - unexplained, this.tokensOf(measures, tokenizer)),
        shape,
        ratio:
          shape && (this.tokensOf([shape, ...measures], 'new') + 1) / (this.tokensOf([shape, ...measures], 'old') + 1),
      };
    }
    // A resumed or forked conversation can open with history that its file lacks. No request is smaller than the base.
    const { opening } = this;
    opening.system = Math.min(opening.system, convertTokens(input, tokenizer, opening.tokenizer, opening.ratio));
  }

  relearn(request: Request): void {
    const { opening } = this;
    if (opening?.requestId !== request.call.id || !request.step) return;
    this.opening = undefined;
    this.learn(request.step, request, opening.tokenizer);
  }

  /** The system prompt and tools. With `shapeHash`, as that request has them; otherwise as the first one did. */
  systemTokens(tokenizer: Tokenizer, shapeHash?: string): number {
    const { opening } = this;
    const shape = this.shapes.get(shapeHash ?? '');
    if (opening) {
      const first = convertTokens(opening.system, opening.tokenizer, tokenizer, opening.ratio);
      return Math.max(0, first + (this.difference(opening.shape, shape, tokenizer) ?? 0));
    }
    const known = shape ?? this.latestShape;
    return known ? this.tokensOf([known], tokenizer) : convertTokens(USUAL_SYSTEM_TOKENS, 'old', tokenizer);
  }

  /** What a fresh conversation starts at. */
  tokens(tokenizer: Tokenizer): number {
    const { opening } = this;
    const standing = opening ? convertTokens(opening.standing, opening.tokenizer, tokenizer, opening.ratio) : 0;
    return this.systemTokens(tokenizer) + standing;
  }

  /** Nothing to go by: neither a response nor a recorded system prompt. */
  get isGuess(): boolean {
    return !this.opening && !this.latestShape;
  }

  /** The tokens gained between two shapes, when they differ and both are on record. */
  change(from: string | undefined, to: string | undefined, tokenizer: Tokenizer): number | undefined {
    return from === to ? undefined : this.difference(this.shapes.get(from ?? ''), this.shapes.get(to ?? ''), tokenizer);
  }

  private difference(from: Measure | undefined, to: Measure | undefined, tokenizer: Tokenizer): number | undefined {
    return from && to && this.tokensOf([to], tokenizer) - this.tokensOf([from], tokenizer);
  }

  private tokensOf(measures: Measure[], tokenizer: Tokenizer): number {
    return Math.round(sumMeasures(measures, tokenizer, this.weights).tokens());
  }
}
