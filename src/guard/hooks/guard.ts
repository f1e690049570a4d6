import { describeTooOld } from '../../core/guard/too-old';
import { translator } from '../../core/text';
import { isOlder, MIN_CLIENT } from '../../core/version';
import type { Events } from './client';
import { serveRequest } from './compaction';
import { DEADLINE_MS, type Host, within } from './host';
import { recordPlan } from './plan';
import { Reporter } from './reporter';
import { GuardSession } from './session';
import { readPreferences, removeOldFiles } from './store';
import type { Watch } from './weigh';

const TICK_MS = 1000;
/** A conversation that is still here this long after it ended has been resumed. */
const ENDING_MS = 3000;

/** Runs `work` unless its last run is still going. */
function oneAtATime(host: Host, work: () => Promise<unknown>): () => void {
  let running = false;
  return async () => {
    if (running) return;
    running = true;
    await work().catch(host.debug);
    running = false;
  };
}

/** The guard in one client process. It does its reading between prompts, so that a prompt finds little left to do. */
export class Guard {
  private reporter: Reporter | undefined;

  private constructor(private readonly client: GuardSession['client']) {}

  /** Gives nothing in a client that is too old. */
  static async start(host: Host, isInteractive: boolean): Promise<Guard | undefined> {
    const [{ version }, entrypoint, preferences] = await Promise.all([
      host.version(),
      host.entrypoint(),
      readPreferences(host),
    ]);
    const surface = isInteractive ? 'terminal' : entrypoint === 'claude-vscode' ? 'panel' : 'headless';
    if (isOlder(version, MIN_CLIENT)) {
      if (surface !== 'headless') host.notice(describeTooOld(version, preferences?.t ?? translator()));
      return undefined;
    }
    const guard = new Guard({ surface, version });
    const chores = [
      () => guard.refresh(host),
      async () => guard.session?.transcript?.readAll(host),
      async () => surface !== 'headless' && serveRequest(host, (await guard.current(host)).session),
    ].map((chore) => oneAtATime(host, chore));
    const tick = () => {
      for (const chore of chores) chore();
    };
    tick();
    host.every(TICK_MS, tick);
    removeOldFiles(host).catch(host.debug);
    return guard;
  }

  /** Runs one judgement where there is a user to ask. Whatever goes wrong, or takes too long, holds nothing. */
  weigh<Found>(host: Host, signal: AbortSignal, judge: (watch: Watch) => Promise<Found | undefined>) {
    if (this.client.surface === 'headless') return undefined;
    return within(host, DEADLINE_MS, async () => {
      const [{ session }, preferences] = await Promise.all([this.current(host), readPreferences(host)]);
      if (!preferences) return undefined;
      const watch = { host, session, preferences, signal };
      const found = await judge(watch);
      return found && { watch, found };
    });
  }

  get session(): GuardSession | undefined {
    return this.reporter?.session;
  }

  unsettle(): void {
    if (this.session) this.session.isUnsettled = true;
  }

  async measured(host: Host, { changed }: Events['session.measure'][0]): Promise<void> {
    // Without a new response these are old figures, and another conversation may have recorded newer ones.
    if (changed.includes('cost') || changed.includes('rateLimits')) await recordPlan(host).catch(host.debug);
    await this.refresh(host, true);
  }

  async end(host: Host, sessionId: string): Promise<void> {
    this.unsettle();
    if (this.reporter?.session.id === sessionId) await this.reporter.end(host);
  }

  private async current(host: Host): Promise<Reporter> {
    const id = await host.sessionId();
    const isResumed = Date.now() - (this.reporter?.endedAt ?? Number.POSITIVE_INFINITY) > ENDING_MS;
    if (this.reporter?.session.id !== id || isResumed) this.reporter = new Reporter(new GuardSession(id, this.client));
    return this.reporter;
  }

  private async refresh(host: Host, turnEnded = false): Promise<void> {
    const [reporter, preferences] = await Promise.all([this.current(host), readPreferences(host)]);
    await reporter.report(host, await reporter.session.poll(host, preferences), turnEnded);
  }
}
