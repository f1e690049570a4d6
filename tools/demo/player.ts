import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeWithFolders } from '../../test/support/scratch';
import type { Activity } from './conversation';
import type { Demo } from './demo';

/** Keeps the demo's live conversation going in real time, as a running client. Returns the function that stops it. */
export function play({ live, config }: Demo, { speed = 2 } = {}) {
  const { pid } = process;
  const registration = join(config, 'sessions', `${pid}.json`);
  let promptedAt = Date.now();
  let timer: NodeJS.Timeout;

  function* work(): Activity {
    yield 30;
    for (;;) {
      promptedAt = Date.now();
      yield* live.turn(live.random.between(2, 6), { delegate: live.random.chance(0.1) });
    }
  }

  const activity = work();
  function step() {
    live.clock.now = Date.now();
    const seconds = activity.next().value as number;
    live.save(config);
    // Only the user takes this long.
    const status = seconds >= 30 ? 'idle' : 'busy';
    const client = { pid, sessionId: live.sessionId, cwd: live.project.folder, entrypoint: 'cli', status, promptedAt };
    writeWithFolders(registration, JSON.stringify(client));
    timer = setTimeout(step, (Math.min(seconds, 60) * 1000) / speed);
  }

  step();
  return () => {
    clearTimeout(timer);
    rmSync(registration, { force: true });
  };
}
