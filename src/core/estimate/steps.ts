import type { Item, Request, Step } from '../context/types';
import type { Measure } from '../tokens/measure';
import { inputOf } from '../transcript/usage';

/** A count under this share of what the reply visibly holds is a placeholder. */
const PLACEHOLDER_BELOW = 0.6;

/** Some content, and the tokens that the API counted for it. */
export interface Counted {
  measures: Measure[];
  actual: number;
}

export const isAttachment = ({ kind, source }: Item): boolean =>
  source !== undefined && (kind === 'reminder' || kind === 'memory');

export const startsTurn = ({ added }: Step): boolean => added.some((item) => item.kind === 'prompt');

/** Older clients, and some subagents, record the output count as it stood when the response began. */
export const isPlaceholder = ({ stopReason, call }: Request, visibleTokens: number): boolean =>
  !stopReason && call.output < visibleTokens * PLACEHOLDER_BELOW;

export const replyMeasures = (reply: Item[]): Measure[] => [
  ...reply.map((item) => item.measure),
  { framing: { reply: 1 } },
];

/** What a step adds, with the framing of the message that carries it. */
export function addedMeasures(step: Step): Measure[] {
  if (!step.added.length) return [];
  const results = step.added.filter((item) => item.kind === 'toolResult').length;
  const framing = { message: 1, turn: Number(startsTurn(step)), parallel: Number(results > 1) };
  return [...step.added.map((item) => item.measure), { framing }];
}

/**
 * What a request shows about the step before it: the size of the reply, and of all that was added. With a placeholder
 * output count only their sum is known. It shows nothing across a change that takes context away.
 */
export function countsOf({ step, call, sent }: Request, tokensOf: (measures: Measure[]) => number): Counted[] {
  const from = step?.from;
  if (!step || !from || step.rewound || step.removed || !step.added.length) return [];
  if (from.call.model !== call.model || from.sent?.shapeHash !== sent?.shapeHash) return [];
  const growth = inputOf(call) - inputOf(from.call);
  const [reply, added] = [replyMeasures(step.reply), addedMeasures(step)];
  if (isPlaceholder(from, tokensOf(reply))) return [{ measures: [...reply, ...added], actual: growth }];
  return [
    { measures: added, actual: growth - from.call.output },
    { measures: reply, actual: from.call.output },
  ];
}
