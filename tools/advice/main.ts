import { join } from 'node:path';
import { formatUsd } from '../../src/core/format';
import { namesIn } from '../../src/sessions/disk';
import { agentIdOf } from '../../src/sessions/files';
import { entriesOf, replay } from './replay';

const [folder] = process.argv.slice(2);
const transcripts = folder ? namesIn(folder, true).filter((name) => name.endsWith('.jsonl') && !agentIdOf(name)) : [];
const runs = transcripts
  .map((name) => entriesOf(join(folder, name)))
  .map((entries) => ({ ...replay(entries), followedUsd: replay(entries, true).usd }))
  .filter(({ requests }) => requests);
if (!runs.length) {
  console.error('Usage: npm run replay -- FOLDER, where FOLDER holds Claude Code transcripts');
  process.exit(2);
}

const sum = (value: (run: (typeof runs)[number]) => number) => runs.reduce((total, run) => total + value(run), 0);
const percent = (share: number) => `${(share * 100).toFixed(1)}%`;
const shareOf = (test: (run: (typeof runs)[number]) => boolean) => percent(runs.filter(test).length / runs.length);
const counts = runs.map(({ notifications }) => notifications.length).sort((a, b) => a - b);
const [total, hours, usd] = [
  sum((run) => run.notifications.length),
  sum((run) => run.activeHours),
  sum((run) => run.usd),
];
const saved = usd - sum((run) => run.followedUsd);
const byKind = {};
for (const { advice } of runs.flatMap((run) => run.notifications)) byKind[advice.kind] = (byKind[advice.kind] ?? 0) + 1;

console.log(`Conversations: ${runs.length}, active for ${hours.toFixed(0)} hours, costing ${formatUsd(usd)}
Notifications: ${total}, or ${(total / hours).toFixed(2)} per active hour ${JSON.stringify(byKind)}
In the median conversation: ${counts[Math.floor(counts.length / 2)]}
Conversations with none: ${shareOf((run) => !run.notifications.length)}
With at most one per active hour: ${shareOf((run) => run.notifications.length <= run.activeHours)}
With at most one per started active hour: ${shareOf((run) => run.notifications.length <= Math.ceil(run.activeHours))}
Simulated saving from taking every offer to compact, net of compaction: ${formatUsd(saved)} (${percent(saved / usd)})
Conversations that would have cost more: ${shareOf((run) => run.followedUsd > run.usd + 0.005)}`);
