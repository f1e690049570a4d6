import { hasRisen } from '../../core/advice/commands';
import { isInPicker } from '../../core/cost/aliases';
import { formatDuration } from '../../core/format';
import { describeCompaction } from '../../core/guard/compaction';
import { describeHold, questionOf } from '../../core/guard/describe';
import type { Alternative, Hold } from '../../core/guard/hold';
import type { Events } from './client';
import { compact } from './compaction';
import { type Draft, saveDraft } from './draft';
import { DEADLINE_MS, sleep, within } from './host';
import { type Answer, ask, watchForDialog } from './question';
import { readPreferences } from './store';
import { type Watch, weighDraft } from './weigh';

/** The client refuses a command from inside the hook that holds a turn, and restores a draft only after it. */
const AFTER_HOOK_MS = 100;
/** A line that comes before a long prompt scrolls away with it. */
const BELOW_PROMPT_MS = 500;
const RESTORE_TRIES = 20;
const MAX_ECHO = 2000;

type Result<Name extends keyof Events> = Promise<Events[Name][1]>;

async function choose(watch: Watch, hold: Hold): Promise<Answer> {
  const { session, preferences } = watch;
  const { alternative } = hold;
  const isOutOfReach =
    alternative?.kind === 'switchBack' && session.client.surface === 'terminal' && !isInPicker(alternative.model);
  const answer = await ask(watch, questionOf(isOutOfReach ? { ...hold, alternative: undefined } : hold, preferences.t));
  session.client.wasRefused = answer.unanswered === 'refused';
  if (!session.client.wasRefused) session.askedAt = Date.now();
  return answer;
}

/** What goes on without the user's word leaves a line that says so. */
function goOn({ host, session, preferences: { t, waitMs } }: Watch, hold: Hold, { unanswered }: Answer): undefined {
  session.agreed = hold;
  if (!unanswered) return;
  const why =
    unanswered === 'timeout'
      ? t('No answer in {0}, so it went ahead.', formatDuration(waitMs))
      : t('The guard could not ask, so it went ahead.');
  host.after(BELOW_PROMPT_MS, () => host.notice(`${why} ${describeHold(hold, t)}`));
}

/** Starts the alternative once the hook is over, and says what happens. */
function takeAlternative(watch: Watch, alternative: Alternative): string {
  const { host, session, preferences } = watch;
  const { t } = preferences;
  const later = (work: () => Promise<unknown>) => host.after(AFTER_HOOK_MS, () => void work().catch(host.debug));
  if (alternative.kind === 'compact') {
    later(async () => {
      const outcome = await compact(host, session, alternative.usd);
      if (outcome.kind === 'compacted') return;
      session.putOff = undefined;
      host.notice(describeCompaction(outcome, t));
    });
    return t('Compacting first. Try again after that.');
  }
  // In a terminal, only the picker's `s` leaves the user's saved default as it is.
  const inTerminal = session.client.surface === 'terminal';
  later(() => host.run('model', inTerminal ? undefined : alternative.model));
  return inTerminal
    ? t('Not sent. Choose {0}, and press s.', alternative.modelName)
    : t('Not sent. Switching back to {0}.', alternative.modelName);
}

const save = async ({ host }: Watch, draft: Draft): Promise<string[]> =>
  (await within(host, DEADLINE_MS, () => saveDraft(host, draft))) ?? [];

function describeKept({ preferences: { t } }: Watch, text: string, path: string | undefined): string {
  const echo = !path || text.length <= MAX_ECHO ? t('You wrote: {0}', text.replace(/\s+/g, ' ')) : '';
  return [path && t('It is saved in {0}', path), echo].filter(Boolean).join(' ');
}

/** The terminal puts a dropped prompt back by itself, over anything that is in the box by then. */
async function addToRestored({ host }: Watch, text: string): Promise<void> {
  for (let tries = 0; tries < RESTORE_TRIES && !(await host.promptBox()).text; tries++)
    await sleep(host, AFTER_HOOK_MS);
  await host.addToPromptBox(` ${text}`);
}

/** Gives nothing when the prompt goes on. The terminal puts a dropped prompt back; elsewhere the user is told where it is. */
export async function askAboutPrompt(watch: Watch, first: Hold, draft: Draft) {
  const { host, session, preferences } = watch;
  const remove = (paths: string[]) => within(host, DEADLINE_MS, () => Promise.allSettled(paths.map(host.remove)));
  // Before asking, since nothing can be written once the user has stopped the turn or closed the panel.
  let saved = await save(watch, draft);
  let hold = first;
  let answer = await choose(watch, hold);
  // The cache can expire while the question waits.
  while (answer.choice === 'go' && answer.unanswered !== 'refused') {
    const now = await within(host, DEADLINE_MS, async () =>
      weighDraft({ ...watch, preferences: (await readPreferences(host)) ?? preferences }, draft),
    );
    if (!now || !hasRisen(hold.quote.usd, now.quote.usd)) break;
    hold = now;
    answer = await choose(watch, hold);
  }
  if (answer.choice === 'go') {
    await remove(saved);
    return goOn(watch, hold, answer);
  }

  const { typed } = answer;
  const text = typed ? `${draft.text} ${typed}` : draft.text;
  const whole = typed ? await save(watch, { ...draft, text }) : [];
  if (whole.length) {
    await remove(saved);
    saved = whole;
  }
  const alternative = answer.choice === 'alternative' ? hold.alternative : undefined;
  if (alternative?.kind === 'compact') session.putOff = text;
  const verdict = alternative ? takeAlternative(watch, alternative) : preferences.t('Not sent.');
  if (session.client.surface !== 'terminal') return { drop: `${verdict} ${describeKept(watch, text, saved[0])}` };
  if (typed) host.after(AFTER_HOOK_MS, () => void addToRestored(watch, typed).catch(host.debug));
  return { drop: verdict };
}

/** Returns why the switch was not made, or nothing when it goes on. */
async function refusalOf(watch: Watch, hold: Hold): Promise<string | undefined> {
  const answer = await choose(watch, hold);
  const { choice, typed: text } = answer;
  if (choice === 'go') return goOn(watch, hold, answer);
  if (choice === 'alternative' && hold.alternative) return takeAlternative(watch, hold.alternative);
  // A notice, because the reason of a refusal can reach the model.
  if (text) watch.host.notice(describeKept(watch, text, (await save(watch, { text, attachments: [], files: [] }))[0]));
  return watch.preferences.t('Not changed.');
}

/** A question of our own would hang the terminal here, so there the price goes into the client's confirmation. */
export async function askAboutModel(watch: Watch, hold: Hold): Result<'classic.PreModelSwitch'> {
  const { session, preferences } = watch;
  if (session.client.surface === 'terminal') {
    // It counts only once the conversation is on that model.
    session.agreed = hold;
    session.askedAt = Date.now();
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
  session.askedAt = Date.now();
  const wasAsked = watchForDialog();
  const result = await change();
  // Where the client did not ask, the next send is held instead.
  if (wasAsked()) session.agreed = hold;
  return result;
}
