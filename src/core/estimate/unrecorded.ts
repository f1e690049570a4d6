import type { Step } from '../context/types';
import type { Sum } from '../tokens/sum';
import { clientDoes } from '../version';
import { noiseOf } from './spreads';

/**
 * Older clients record no attachments. The commonest, the task reminder, keeps a rhythm: it is sent after
 * so many blocks of replies without a task tool or another reminder.
 */
const TASK_TOOLS = ['TodoWrite', 'TaskCreate', 'TaskUpdate'];
export const REMINDER_TOKENS = 110;
const FADE = 0.85;
/** Until the counts speak against it, the rhythm is taken to run from the first step. */
const HEAD_START = 0.01;

export const recordsAttachments = (version: string | undefined): boolean =>
  !version || clientDoes('recordsAttachments', version);

/** A step, with what it added and the API's count of that, once the count is known. */
export interface CountedStep {
  step: Step;
  counted?: { sum: Sum; actual: number };
}

/** The steps that end in a reminder, if `count` blocks had gone by before the first. */
function dueIn(steps: CountedStep[], period: number, count: number): Set<Step> {
  const due = new Set<Step>();
  for (const { step } of steps) {
    for (const { kind, source = '' } of step.reply) {
      if (kind !== 'thinking') count = TASK_TOOLS.includes(source) ? 0 : count + 1;
    }
    if (count < period) continue;
    due.add(step);
    count = 0;
  }
  return due;
}

/** How much better a reminder explains a step's count than none does. */
function supportOf({ counted }: CountedStep): number {
  if (!counted) return 0;
  const excess = counted.actual - counted.sum.fitted;
  const misfit = (tokens: number) => Math.log(Math.hypot(1, tokens / (noiseOf(counted.sum) + REMINDER_TOKENS / 4)));
  // The reminder lists the open tasks, so it can be much longer.
  return misfit(excess) - misfit(excess > REMINDER_TOKENS ? (excess - REMINDER_TOKENS) / 3 : excess - REMINDER_TOKENS);
}

/** The steps, given oldest first, that hold a reminder, by the rhythm that the counts support best. */
export function remindedSteps(steps: CountedStep[], version: string | undefined): Set<Step> {
  let best = { due: new Set<Step>(), support: -HEAD_START };
  if (recordsAttachments(version) || !clientDoes('remindsOfTasks', version)) return best.due;
  const period = clientDoes('remindsLessOften', version) ? 10 : 3;
  const supports = steps.map((counted, index) => supportOf(counted) * FADE ** (steps.length - index));
  for (let count = 0; count < period; count++) {
    const due = dueIn(steps, period, count);
    const support = steps.reduce((sum, { step }, index) => sum + (due.has(step) ? (supports[index] ?? 0) : 0), 0);
    if (support > best.support) best = { due, support };
  }
  return best.due;
}
