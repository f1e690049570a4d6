import { fileURLToPath } from 'node:url';
import { decide } from '../../src/core/advice/quiet';
import { adviceFor, nextChangeAt } from '../../src/core/advice/rules';
import type { Situation } from '../../src/core/advice/types';
import { statusOf } from '../../src/core/status';
import { conversationOf, models } from '../../test/support/gauge';
import { largeConversation, largeSubagent } from '../../test/support/large-conversation';
import { alternate, type BenchRow, formatTime, printRows } from './timer';

const REPEATS = 200;
const repeated = (work: () => unknown) => ({ run: () => Array.from({ length: REPEATS }, work) });

/** What the extension host does for advice at each change, beside what it does for the gauge itself. */
export async function run(): Promise<BenchRow[]> {
  const rows: BenchRow[] = [];
  for (const [subagents, conversations] of [
    [0, 0],
    [50, 5000],
  ]) {
    const transcript = largeConversation(570_000);
    for (let index = 0; index < subagents; index++)
      transcript.records.push(...largeSubagent(`a${index}`, 90_000).records);
    const lengths = Array.from({ length: conversations }, (_, index) => index >> 4);
    const situation: Situation = {
      snapshot: conversationOf(transcript).snapshot(),
      client: {},
      pricing: { now: transcript.now + 10 * 60_000, models },
      thresholdUsd: 0.5,
      habits: { lengths },
    };
    const listener = { now: situation.pricing.now, tokens: 570_000, watchingSince: 0, muted: [] };
    const { advice, gauge } = await alternate({
      advice: repeated(() => [decide(adviceFor(situation), [], listener), nextChangeAt(situation)]),
      gauge: repeated(() => statusOf(situation.snapshot, {}, situation.pricing)),
    });
    rows.push({
      work: `Advice at one change, with ${subagents} subagents and ${conversations} past conversations`,
      measured: formatTime(advice / REPEATS),
      reference: `the gauge and its price list: ${formatTime(gauge / REPEATS)}`,
    });
  }
  return rows;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) run().then(printRows);
