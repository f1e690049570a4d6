import type { OptionId, Question } from '../../core/guard/describe';
import { GUARD_FILES } from '../../core/guard/files';
import { isFocusFile } from '../../core/guard/focus';
import { DEADLINE_MS, sleep, within } from './host';
import { pathOf } from './store';
import type { Watch } from './weigh';

/** At most 12 characters. */
const HEADER = 'Cost guard';
/** The client has one error for every question without an answer. These say that no person closed it. */
const TIMED_OUT = /No response after/i;
const NOBODY_ANSWERED = /request failed|Error calling tool|did not answer/i;
/** The terminal's dialog reads its limit when it opens, and runs about 600 ms over it. */
const OPENS_MS = 1500;

export interface Answer {
  choice: OptionId;
  /** What the user typed in place of an option. */
  typed?: string;
  /** Why it goes on without the user's word. */
  unanswered?: 'timeout' | 'refused';
}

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
async function show({ host, signal }: Watch, { text, options }: Question): Promise<Answer> {
  const wasShown = watchForDialog();
  try {
    const labels = options.map(({ label }) => label);
    const answer = await host.ask(text, labels, HEADER);
    const choice = options.find(({ label }) => label === answer)?.choice;
    return choice ? { choice } : { choice: 'back', typed: answer };
  } catch (error) {
    if (signal.aborted) return { choice: 'back' };
    if (TIMED_OUT.test(String(error))) return { choice: 'go', unanswered: 'timeout' };
    return wasShown() && !NOBODY_ANSWERED.test(String(error))
      ? { choice: 'back' }
      : { choice: 'go', unanswered: 'refused' };
  }
}

/** A plugin sees no key in a dialog. The client's own timer does, and starts again at each. */
async function askInTerminal(watch: Watch, question: Question): Promise<Answer> {
  const { host, preferences } = watch;
  const own = await within(host, DEADLINE_MS, async () => {
    const limit = await host.idleLimit();
    await host.setIdleLimit(String(preferences.waitMs));
    return { limit };
  });
  const startedAt = Date.now();
  const shown = show(watch, question);
  // Claude's own questions must not get the limit.
  await Promise.race([shown, sleep(host, OPENS_MS)]);
  if (own) await within(host, DEADLINE_MS, () => host.setIdleLimit(own.limit));
  const answer = await shown;
  // A timer that ran long was started again, so the user has seen the question and not said yes.
  const wasTouched = answer.unanswered === 'timeout' && Date.now() - startedAt > preferences.waitMs + OPENS_MS;
  return wasTouched ? { choice: 'back' } : answer;
}

/** The panel tells nobody of typing, so its question waits for as long as an editor window has the focus. */
async function askInPanel(watch: Watch, question: Question): Promise<Answer> {
  const { host, preferences } = watch;
  const entry: { withdraw?: () => void } = {};
  open.set(question.text, entry);
  const shown = show(watch, question);
  const hasFocus = async () => (await host.list(pathOf(host, GUARD_FILES.conversations))).some(isFocusFile);
  let answer = await within(host, preferences.waitMs, () => shown);
  while (!answer && (await within(host, DEADLINE_MS, hasFocus))) {
    host.debug('The question stays, since an editor window has the focus.');
    answer = await within(host, preferences.waitMs, () => shown);
  }
  open.delete(question.text);
  if (!answer) entry.withdraw?.();
  return answer ?? { choice: 'go', unanswered: 'timeout' };
}

export const ask = (watch: Watch, question: Question): Promise<Answer> =>
  (watch.session.client.surface === 'terminal' ? askInTerminal : askInPanel)(watch, question);
