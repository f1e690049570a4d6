import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { install, questionsAsked } from '../../test/client/guard/support';
import { setup } from '../../test/support/build';
import { oneShot } from '../../test/support/client';
import { PanelClient } from '../../test/support/client-panel';
import { createScratch } from '../../test/support/scratch';
import { StandIn } from '../../test/support/stand-in';
import { TRANSCRIPT_SIZES, transcriptInput } from './inputs';
import { alternate, type BenchRow, formatTime, printRows } from './timer';

const TARGET_MS = 10;
const ROUNDS = 100;

/** The real client, resumed on a transcript of this size. A run lasts from writing a prompt to its request's arrival. */
async function contender(bytes: number, guarded: boolean) {
  const sandbox = { scratch: createScratch(), api: await StandIn.start() };
  const { scratch, api } = sandbox;
  const { path, sessionId } = transcriptInput({ bytes });
  cpSync(path, join(scratch.config, 'projects', scratch.workspace.replace(/[^a-z\d]/gi, '-'), `${sessionId}.jsonl`));
  let arrived = () => {};
  api.defaults.turn = () => {
    arrived();
    return { usage: { read: 150_000, write1h: 20 } };
  };
  const options = { args: ['--resume', sessionId] };
  // The cache must be warm, or the first prompt would not be a cheap one.
  await oneShot(sandbox, 'Warm the cache', options);
  if (guarded) install(scratch);
  const panel = new PanelClient(sandbox, options);
  let turn: Promise<unknown> | undefined;
  return {
    settle: () => turn,
    run: () =>
      new Promise<void>((resolve) => {
        arrived = resolve;
        turn = panel.prompt('Go on with the next step.');
      }),
    async close() {
      if (questionsAsked(panel)) throw new Error('A cheap prompt was held.');
      await panel.close();
      await api.close();
      scratch.dispose();
    },
  };
}

export async function run(): Promise<BenchRow[]> {
  setup();
  const rows: BenchRow[] = [];
  for (const bytes of Object.values(TRANSCRIPT_SIZES)) {
    const clients = [await contender(bytes, false), await contender(bytes, true)];
    const before = () => Promise.all(clients.map((client) => client.settle())).then(() => sleep(100));
    const [plain, guarded] = clients.map(({ run }) => ({ before, run }));
    const times = await alternate({ plain, guarded }, ROUNDS);
    await before();
    for (const client of clients) await client.close();
    const delay = times.guarded - times.plain;
    rows.push({
      work: `The guard's delay of a cheap prompt, ${bytes / 1e6} MB transcript`,
      measured: `${delay.toFixed(1)} ms`,
      reference: `${formatTime(times.plain)} to the request without it, ${formatTime(times.guarded)} with it`,
      target: `${TARGET_MS} ms or less`,
      met: delay <= TARGET_MS,
    });
  }
  return rows;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) run().then(printRows);
