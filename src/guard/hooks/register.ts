import type { On } from './client';
import { Guard } from './guard';
import { askAboutEffort, askAboutModel, askAboutPrompt } from './holds';
import { hostOf, within } from './host';
import { noteClientStatus, withdrawal } from './question';
import { isPlainlyCheap, noteWake, weighEffort, weighModel, weighPrompt } from './weigh';

/** Hooks wait for the start, and the client gives each of them ten seconds. */
const START_MS = 5000;

/**
 * The plugin's entry. Every hook passes its event on as it came, so nothing is added to what the model sees. None has
 * a `.catch`, so the client skips one that throws and goes on.
 */
export function register(on: On): void {
  let started: Promise<Guard | undefined> | undefined;

  on('session.start', async ($, event, next) => {
    const host = hostOf($);
    started = within(host, START_MS, () => Guard.start(host, event.isInteractive));
    return next(event);
  });

  on('session.measure', async ($, event, next) => {
    await (await started)?.measured(hostOf($), event).catch(hostOf($).debug);
    return next(event);
  });

  on('session.end', async ($, event, next) => {
    await (await started)?.end(hostOf($), event.sessionId);
    return next(event);
  });

  on('prompt.submit', async ($, event, next) => {
    const [guard, host] = [await started, hostOf($)];
    const isCheap = guard?.session && (await isPlainlyCheap(host, guard.session, event).catch(() => false));
    const costly = !isCheap && (await guard?.weigh(host, next.signal, (watch) => weighPrompt(watch, event)));
    const dropped = costly && (await askAboutPrompt(costly.watch, costly.found));
    if (dropped) return dropped;
    guard?.session?.noteSent();
    return next(event);
  });

  on('classic.PreModelSwitch', async ($, event, next) => {
    const guard = await started;
    guard?.unsettle();
    const others = await next(event);
    if (others?.permissionDecision === 'deny') return others;
    const costly = await guard?.weigh(hostOf($), next.signal, (watch) => weighModel(watch, event));
    const decision = costly && (await askAboutModel(costly.watch, costly.found));
    return decision ? { ...others, ...decision } : others;
  });

  on('command.run', async ($, event, next) => {
    const guard = await started;
    guard?.unsettle();
    const costly =
      event.command === 'effort' && (await guard?.weigh(hostOf($), next.signal, (watch) => weighEffort(watch, event)));
    return costly ? askAboutEffort(costly.watch, costly.found, () => next(event)) : next(event);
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
