import type { On } from './client';
import { Guard } from './guard';
import { askAboutEffort, askAboutModel, askAboutPrompt } from './holds';
import { hostOf } from './host';
import { noteClientStatus, withdrawal } from './question';
import { noteWake, weighEffort, weighModel, weighPrompt } from './weigh';

/**
 * The plugin's entry. Every hook passes its event on as it came, so nothing is added to what the model sees. None has
 * a `.catch`, so the client skips one that throws and goes on.
 */
export function register(on: On): void {
  let started: Promise<Guard | undefined> | undefined;

  on('session.start', async ($, event, next) => {
    started = Guard.start(hostOf($), event.isInteractive).catch(() => undefined);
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
    const guard = await started;
    const costly = await guard?.weigh(hostOf($), next.signal, (watch) => weighPrompt(watch, event));
    const dropped = costly && (await askAboutPrompt(costly.watch, costly.found));
    if (dropped) return dropped;
    guard?.noteSent(hostOf($));
    return next(event);
  });

  on('classic.PreModelSwitch', async ($, event, next) => {
    const others = await next(event);
    if (others?.permissionDecision === 'deny') return others;
    const costly = await (await started)?.weigh(hostOf($), next.signal, (watch) => weighModel(watch, event));
    const decision = costly && (await askAboutModel(costly.watch, costly.found));
    return decision ? { ...others, ...decision } : others;
  });

  on('command.run', { command: 'effort' }, async ($, event, next) => {
    const costly = await (await started)?.weigh(hostOf($), next.signal, (watch) => weighEffort(watch, event));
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
