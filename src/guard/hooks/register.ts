import type { Mention, On } from './client';
import { Guard } from './guard';
import { askAboutEffort, askAboutModel, askAboutPrompt } from './holds';
import { DEADLINE_MS, hostOf, within } from './host';
import { noteClientStatus, withdrawal } from './question';
import { isPlainlyCheap, noteWake, weighEffort, weighModel, weighPrompt } from './weigh';

/** For work that no decision depends on, and that goes on after its hook. */
const BRIEF_MS = 1000;

/**
 * The plugin's entry. Every hook passes its event on as it came, so nothing is added to what the model sees. None has
 * a `.catch`, so the client skips one that throws and goes on. Its own limit stands still during a call to it, so each
 * wait has a deadline here.
 */
export function register(on: On): void {
  let started: Promise<Guard | undefined> | undefined;
  /** The client reads a prompt's named files just before it submits the prompt. */
  const mentions = new Map<string, Mention>();
  let isInModelCommand = false;

  on('session.start', async ($, event, next) => {
    const host = hostOf($);
    started = within(host, DEADLINE_MS, () => Guard.start(host, event.isInteractive));
    return next(event);
  });

  on('session.measure', async ($, event, next) => {
    const host = hostOf($);
    await within(host, BRIEF_MS, async () => (await started)?.measured(host, event));
    return next(event);
  });

  on('session.end', async ($, event, next) => {
    const host = hostOf($);
    await within(host, BRIEF_MS, async () => (await started)?.end(host, event.sessionId));
    return next(event);
  });

  on('prompt.mention', async (_, event, next) => {
    const result = await next(event);
    if (result.type === 'file' && !event.agentId) mentions.set(event.mention, event);
    else mentions.delete(event.mention);
    return result;
  });

  on('prompt.submit', async ($, event, next) => {
    const [guard, host] = [await started, hostOf($)];
    const named = [...mentions.values()].filter(({ mention }) => event.text.includes(mention));
    mentions.clear();
    const session = named.length ? undefined : guard?.session;
    const isCheap = session && (await within(host, BRIEF_MS, () => isPlainlyCheap(host, session, event)));
    const costly = !isCheap && (await guard?.weigh(host, next.signal, (watch) => weighPrompt(watch, event, named)));
    const dropped = costly && (await askAboutPrompt(costly.watch, costly.found.hold, costly.found.draft));
    if (dropped) return dropped;
    guard?.session?.noteSent();
    return next(event);
  });

  on('classic.PreModelSwitch', async ($, event, next) => {
    const guard = await started;
    guard?.unsettle();
    const others = await next(event);
    if (others?.permissionDecision === 'deny') return others;
    const byCommand = isInModelCommand && event.source !== 'sdk';
    const costly = await guard?.weigh(hostOf($), next.signal, (watch) => weighModel(watch, event, byCommand));
    const decision = costly && (await askAboutModel(costly.watch, costly.found));
    return decision ? { ...others, ...decision } : others;
  });

  on('command.run', async ($, event, next) => {
    const guard = await started;
    guard?.unsettle();
    const costly =
      event.command === 'effort' && (await guard?.weigh(hostOf($), next.signal, (watch) => weighEffort(watch, event)));
    if (costly) return askAboutEffort(costly.watch, costly.found, () => next(event));
    isInModelCommand = event.command === 'model';
    return next(event).finally(() => {
      isInModelCommand = false;
    });
  });

  on('agent.spawn', async ($, event, next) => {
    const { resume } = event;
    if (resume) await (await started)?.weigh(hostOf($), next.signal, (watch) => noteWake(watch, resume.agentId));
    return next(event);
  });

  on('session.state', async (_, event, next) => {
    noteClientStatus(event.status);
    return next(event);
  });

  on('tool.call', { tool: 'AskUserQuestion' }, async (_, event, next) => {
    const withdrawn = withdrawal(event.questions[0]?.question);
    return withdrawn ? Promise.race([next(event), withdrawn]) : next(event);
  });
}
