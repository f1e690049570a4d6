import { describeCompaction } from '../../core/guard/compaction';
import { type Choice, describeHold, questionOf } from '../../core/guard/describe';
import type { Hold } from '../../core/guard/hold';
import type { Events } from './client';
import { compact } from './compaction';
import { type Draft, saveDraft } from './draft';
import { within } from './host';
import { ask, watchForDialog } from './question';
import type { Watch } from './weigh';

/** The client refuses a command from inside the hook that holds a turn, and restores a draft only after it. */
const AFTER_HOOK_MS = 100;
const SAVE_WAIT_MS = 4000;
const MAX_ECHO = 2000;

type Result<Name extends keyof Events> = Promise<Events[Name][1]>;

async function choose({ host, session, preferences, signal }: Watch, hold: Hold): Promise<Choice> {
  const { waitMs, t } = preferences;
  const choice = await ask(host, questionOf(hold, waitMs, t), waitMs, signal);
  if (choice === 'go') session.agreed = hold;
  if (choice === 'compact') {
    host.after(AFTER_HOOK_MS, async () => {
      const outcome = await compact(host);
      if (outcome.kind === 'compacted') return;
      session.putOff = undefined;
      host.notice(describeCompaction(outcome, t));
    });
  }
  return choice;
}

/** Gives nothing when the prompt goes on. The terminal puts a dropped prompt back; elsewhere the user is told where it is. */
export async function askAboutPrompt(watch: Watch, { hold, draft }: { hold: Hold; draft: Draft }) {
  const { host, session, preferences } = watch;
  const { t } = preferences;
  // Before asking, since nothing can be written once the user has stopped the turn or closed the panel.
  const saved = (await within(host, SAVE_WAIT_MS, () => saveDraft(host, draft))) ?? [];
  const choice = await choose(watch, hold);
  if (choice === 'go') {
    await Promise.allSettled(saved.map(host.remove));
    return undefined;
  }
  if (choice === 'compact') session.putOff = draft.text;
  const verdict = choice === 'compact' ? t('Compacting first. Send the prompt again after that.') : t('Not sent.');
  if (session.client.surface === 'terminal') return { drop: verdict };

  host.after(AFTER_HOOK_MS, async () => {
    if (!(await host.promptBox()).text) await host.fillPromptBox(draft.text);
  });
  const [path] = saved;
  const echo = !path || draft.text.length <= MAX_ECHO ? t('You wrote: {0}', draft.text.replace(/\s+/g, ' ')) : '';
  return { drop: [verdict, path && t('It is saved in {0}', path), echo].filter(Boolean).join(' ') };
}

/** Returns why the switch was not made, or nothing when it goes on. */
async function refusalOf(watch: Watch, hold: Hold): Promise<string | undefined> {
  const { t } = watch.preferences;
  const choice = await choose(watch, hold);
  if (choice === 'go') return undefined;
  return choice === 'compact' ? t('Compacting first. Make the change again after that.') : t('Not changed.');
}

/** A question of our own would hang the terminal here, so there the price goes into the client's confirmation. */
export async function askAboutModel(watch: Watch, hold: Hold): Result<'classic.PreModelSwitch'> {
  const { session, preferences } = watch;
  if (session.client.surface === 'terminal') {
    // It counts only once the conversation is on that model.
    session.agreed = hold;
    return { permissionDecision: 'ask', permissionDecisionReason: describeHold(hold, preferences.t) };
  }
  const refusal = await refusalOf(watch, hold);
  return refusal ? { permissionDecision: 'deny', permissionDecisionReason: refusal } : undefined;
}

/** The terminal has a confirmation of its own, so there the price goes just above it, and the user is asked once. */
export async function askAboutEffort(
  watch: Watch,
  hold: Hold,
  change: () => Result<'command.run'>,
): Result<'command.run'> {
  const { host, session, preferences } = watch;
  if (session.client.surface !== 'terminal') {
    const refusal = await refusalOf(watch, hold);
    return refusal ? { text: refusal, isTextDisplayOnly: true } : change();
  }
  host.notice(describeHold(hold, preferences.t));
  const wasAsked = watchForDialog();
  const result = await change();
  // Where the client did not ask, the next send is held instead.
  if (wasAsked()) session.agreed = hold;
  return result;
}
