import { commandFor } from '../../core/advice/commands';
import type { Situation } from '../../core/advice/types';
import { describeWake } from '../../core/guard/describe';
import { costlyWake, coversRewrite, type Hold, holdPrompt, holdSwitch } from '../../core/guard/hold';
import type { Command, Mention, ModelSwitch, Prompt } from './client';
import { type Draft, imagesIn, readDraft, textTokensOf } from './draft';
import { type Host, within } from './host';
import { type GuardSession, situationOf } from './session';
import type { Preferences } from './store';
import { Transcript } from './transcript';

/** How long a question waits for the rest of a long transcript, which the price of compacting needs. */
const BACKLOG_WAIT_MS = 2000;
/** The guard polls the client every second, so an older poll means a fault, or that the machine has slept. */
const OBSERVATION_LASTS_MS = 3000;

/** What a hook has to work with. */
export interface Watch {
  host: Host;
  session: GuardSession;
  preferences: Preferences;
  signal: AbortSignal;
}

/** An old panel does not stamp what was typed. Scheduled prompts, notifications, sessions and plugins have other origins. */
const isTyped = ({ client }: GuardSession, { kind }: Prompt['origin']): boolean =>
  kind === 'composer' || (kind === 'sdk' && client.surface === 'panel');

async function decide(watch: Watch, judge: (situation: Situation) => Hold | undefined): Promise<Hold | undefined> {
  const { host, session, preferences } = watch;
  const judgeNow = async () => {
    const poll = await session.poll(host, preferences);
    const situation = session.situation(poll);
    return { hold: situation && judge(situation), complete: poll.read?.complete };
  };
  const early = await judgeNow();
  if (!early.hold || early.complete) return early.hold;
  await within(host, BACKLOG_WAIT_MS, async () => session.transcript?.readAll(host));
  const late = await judgeNow();
  return late.complete ? late.hold : { ...early.hold, alternative: undefined };
}

function judgePrompt({ agreed }: GuardSession, draft: Draft, situation: Situation): Hold | undefined {
  const rewriteAgreed = draft.duringTurn || coversRewrite(agreed, situation);
  return holdPrompt({ ...situation, pasted: imagesIn(draft) }, textTokensOf(draft, situation), rewriteAgreed);
}

/**
 * Lets most prompts through on what was read between prompts, since each call to the client waits on its busy thread.
 * It never holds one: `weighPrompt` does, on fresh figures.
 */
export async function isPlainlyCheap(host: Host, session: GuardSession, prompt: Prompt): Promise<boolean> {
  const { latest, isUnsettled, putOff } = session;
  if (!latest || isUnsettled || putOff !== undefined || prompt.attachments?.length) return false;
  const situation = Math.abs(Date.now() - latest.at) < OBSERVATION_LASTS_MS && session.situation(latest);
  if (!situation || judgePrompt(session, await readDraft(host, prompt, []), situation)) return false;
  // The panel's effort control raises no event, and under managed settings no switch does.
  const { model, effort } = await session.chosen(host);
  return model === latest.chosen.model && effort === latest.chosen.effort;
}

export const weighDraft = (watch: Watch, draft: Draft): Promise<Hold | undefined> =>
  decide(watch, (situation) => judgePrompt(watch.session, draft, situation));

export async function weighPrompt(watch: Watch, prompt: Prompt, mentions: Mention[]) {
  const { host, session } = watch;
  if (prompt.isMeta || !isTyped(session, prompt.origin)) return undefined;
  const { putOff } = session;
  session.putOff = undefined;
  if (putOff === prompt.text) return undefined;
  const draft = await readDraft(host, prompt, mentions);
  const hold = await weighDraft(watch, draft);
  return hold && { hold, draft };
}

/**
 * In a terminal only `/model` can show a confirmation. Alt+P and a remote device would count one as a refusal, so their
 * switch goes through, and its rewrite is held at the next send.
 */
export async function weighModel(watch: Watch, { to_model: model }: ModelSwitch, byCommand: boolean) {
  // A switch that was undone and is made again is a new one.
  watch.session.agreed = undefined;
  if (watch.session.client.surface === 'terminal' && !byCommand) return undefined;
  return decide(watch, (situation) => holdSwitch(situation, { kind: 'switchModel', model }));
}

/** A level chosen in the picker is not known yet. Its rewrite is held at the next send. */
export async function weighEffort(watch: Watch, { args, origin }: Command): Promise<Hold | undefined> {
  if (watch.session.agreed?.action.kind === 'changeEffort') watch.session.agreed = undefined;
  const effort = args.trim().toLowerCase();
  if (!isTyped(watch.session, origin) || !commandFor('effort', effort)) return undefined;
  return decide(watch, (situation) => holdSwitch(situation, { kind: 'changeEffort', effort }));
}

export async function noteWake({ host, preferences }: Watch, agentId: string): Promise<void> {
  const { transcriptPath } = await host.info();
  const path = transcriptPath.replace(/\.jsonl$/, () => `/subagents/agent-${agentId}.jsonl`);
  const { conversation } = await new Transcript({ path, source: { role: 'root' } }, preferences.models).read(host);
  const wake = costlyWake(situationOf(conversation, preferences));
  if (wake) host.notice(describeWake(wake, preferences.t));
}
