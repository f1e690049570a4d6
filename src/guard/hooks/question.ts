import type { Choice, Question } from '../../core/guard/describe';
import { type Host, within } from './host';

/** At most 12 characters. */
const HEADER = 'Cost guard';
/** The client has one error for every question without an answer. These say that no person closed it. */
const NOBODY_ANSWERED = /request failed|Error calling tool|did not answer|No response after/i;

/** The guard's open questions, each with what takes it off the screen. */
const open = new Map<string, { withdraw?: () => void }>();
let isWaiting = false;
let waits = 0;

/** The client waits on the user exactly while a question is really shown, and not when a rule or mode refused it. */
export function noteClientStatus(status: string): void {
  isWaiting = status === 'waiting';
  if (isWaiting) waits++;
}

/** Returns what tells whether the client has waited on the user from now on. */
export function watchForDialog(): () => boolean {
  const before = isWaiting ? -1 : waits;
  return () => waits > before;
}

/** Settles when the guard's question with this text has timed out, which `$.ui.ask` itself cannot. */
export function withdrawal(text: string | undefined): Promise<{ deny: string }> | undefined {
  const question = open.get(text ?? '');
  if (!question) return undefined;
  return new Promise((resolve) => {
    question.withdraw = () => resolve({ deny: 'Timed out.' });
  });
}

/** Closing the question or typing anything else backs out. A question that nobody sees or answers goes on. */
export async function ask(
  host: Host,
  { text, options }: Question,
  waitMs: number,
  signal: AbortSignal,
): Promise<Choice> {
  const wasShown = watchForDialog();
  const question: { withdraw?: () => void } = {};
  open.set(text, question);
  const labels = options.map(({ label }) => label);
  const choice = await within(host, waitMs, () =>
    host.ask(text, labels, HEADER).then(
      (answer) => options.find(({ label }) => label === answer)?.choice ?? 'back',
      (error) => (signal.aborted || (wasShown() && !NOBODY_ANSWERED.test(String(error))) ? 'back' : 'go'),
    ),
  );
  open.delete(text);
  if (!choice) question.withdraw?.();
  return choice ?? 'go';
}
