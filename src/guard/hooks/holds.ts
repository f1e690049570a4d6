import type { Situation } from '../../core/advice/advice';
import { commandFor } from '../../core/advice/commands';
import { describeCompaction } from '../../core/guard/compaction';
import { type Choice, describeHold, describeWake, questionOf } from '../../core/guard/describe';
import { costlyWake, type Hold, holdPrompt, holdSwitch, type Switch } from '../../core/guard/hold';
import type { Command, Events, ModelSwitch, Prompt } from './client';
import { compact } from './compaction';
import { type Draft, imagesIn, readDraft, saveDraft, textTokensOf } from './draft';
import { type Host, within } from './host';
import { ask } from './question';
import { type Session, situationOf } from './session';
import type { Preferences } from './store';
import { Transcript } from './transcript';

/** How long a question waits for the rest of a long transcript, which the price of compacting needs. */
const BACKLOG_WAIT_MS = 2000;
/** The client refuses a command from inside the hook that holds a turn, and restores a draft only after it. */
const AFTER_HOOK_MS = 100;
const SAVE_WAIT_MS = 4000;
const MAX_ECHO = 2000;

/** What a hook has to work with. */
export interface Watch {
  host: Host;
  session: Session;
  preferences: Preferences;
  signal: AbortSignal;
}

/** A hold, and the request that it was priced after. */
type Held = Hold & { requestId: string | undefined };

/** Scheduled prompts, notifications, other sessions and plugins have other origins. */
const isTyped = ({ session }: Watch, { kind }: Prompt['origin']): boolean =>
  kind === (session.surface === 'terminal' ? 'composer' : 'sdk');

async function decide(watch: Watch, judge: (situation: Situation) => Hold | undefined): Promise<Held | undefined> {
  const { host, session, preferences } = watch;
  let situation = await session.situation(host, preferences);
  let hold = judge(situation);
  if (hold && !situation.complete) {
    await within(host, BACKLOG_WAIT_MS, async () => session.transcript?.readAll(host));
    situation = await session.situation(host, preferences);
    hold = judge(situation);
  }
  const compacting = situation.complete ? hold?.compact : { usd: null, perRequestUsd: null };
  return hold && { ...hold, compact: compacting, requestId: situation.snapshot.main.lastRequestId };
}

export async function weighPrompt(watch: Watch, prompt: Prompt): Promise<{ held: Held; draft: Draft } | undefined> {
  const { host, session } = watch;
  if (prompt.isMeta || !isTyped(watch, prompt.origin)) return undefined;
  const { putOff, agreed } = session;
  session.putOff = undefined;
  if (putOff === prompt.text) return undefined;
  const draft = await readDraft(host, prompt);
  const held = await decide(watch, (situation) => {
    const { lastRequestId, setup } = situation.snapshot.main;
    const modelName = situation.pricing.models.get(setup?.model ?? '').name;
    const isAgreed = agreed?.modelName === modelName && agreed.requestId === lastRequestId;
    // A turn that is running has paid for any rewrite already.
    const rewriteAgreed = isAgreed || prompt.turnId !== undefined;
    return holdPrompt({ ...situation, pasted: imagesIn(draft) }, textTokensOf(draft, situation), rewriteAgreed);
  });
  return held && { held, draft };
}

const weighSwitch = (watch: Watch, action: Switch) => decide(watch, (situation) => holdSwitch(situation, action));

/** In a terminal, a switch from a remote device cannot be asked about: the client would count that as a refusal. */
export const weighModel = async (watch: Watch, { to_model: model, source }: ModelSwitch) =>
  watch.session.surface === 'terminal' && source === 'sdk'
    ? undefined
    : weighSwitch(watch, { kind: 'switchModel', model });

/** A level chosen in the picker is not known yet. Its rewrite is held at the next send. */
export async function weighEffort(watch: Watch, { args, origin }: Command): Promise<Held | undefined> {
  const effort = args.trim().toLowerCase();
  if (!isTyped(watch, origin) || !commandFor('effort', effort)) return undefined;
  return weighSwitch(watch, { kind: 'changeEffort', effort });
}

async function choose({ host, session, preferences, signal }: Watch, held: Held): Promise<Choice> {
  const { waitMs, t } = preferences;
  const choice = await ask(host, questionOf(held, waitMs, t), waitMs, signal);
  if (choice === 'go') session.agreed = held;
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

/** The terminal puts a dropped prompt back by itself. Elsewhere the user is told where it is. */
export async function askAboutPrompt(watch: Watch, { held, draft }: { held: Held; draft: Draft }) {
  const { host, session, preferences } = watch;
  const { t } = preferences;
  // Before asking, since nothing can be written once the user has stopped the turn or closed the panel.
  const saved = (await within(host, SAVE_WAIT_MS, () => saveDraft(host, draft))) ?? [];
  const [path] = saved;
  const choice = await choose(watch, held);
  if (choice === 'go') {
    await Promise.allSettled(saved.map(host.remove));
    return undefined;
  }
  if (choice === 'compact') session.putOff = draft.text;
  const verdict = choice === 'compact' ? t('Compacting first. Send the prompt again after that.') : t('Not sent.');
  if (session.surface === 'terminal') return { drop: verdict };

  host.after(AFTER_HOOK_MS, async () => {
    if (!(await host.promptBox()).text) await host.fillPromptBox(draft.text);
  });
  const echo = !path || draft.text.length <= MAX_ECHO ? t('You wrote: {0}', draft.text.replace(/\s+/g, ' ')) : '';
  return { drop: [verdict, path && t('It is saved in {0}', path), echo].filter(Boolean).join(' ') };
}

/** Returns why the switch was not made, or nothing when it goes on. */
export async function askAboutSwitch(watch: Watch, held: Held): Promise<string | undefined> {
  const { t } = watch.preferences;
  const choice = await choose(watch, held);
  if (choice === 'go') return undefined;
  return choice === 'compact' ? t('Compacting first. Make the change again after that.') : t('Not changed.');
}

/** A question of our own would hang the terminal here, so the price goes into the client's confirmation. */
export function confirmation({ session, preferences }: Watch, held: Held): Events['classic.PreModelSwitch'][1] {
  // It counts only once the conversation is on that model.
  session.agreed = held;
  return { permissionDecision: 'ask', permissionDecisionReason: describeHold(held, preferences.t) };
}

export async function noteWake({ host, preferences }: Watch, agentId: string): Promise<void> {
  const { transcriptPath } = await host.info();
  const path = transcriptPath.replace(/\.jsonl$/, () => `/subagents/agent-${agentId}.jsonl`);
  const { conversation } = await new Transcript(path, preferences.models, 'root').read(host);
  const wake = costlyWake(situationOf(conversation, preferences));
  if (wake) host.notice(describeWake(wake, preferences.t));
}
