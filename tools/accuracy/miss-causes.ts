/** How many of the tokens that misses rewrote get a cause: `npx tsx tools/accuracy/miss-causes.ts CORPUS`. */
import { join } from 'node:path';
import { formatCount } from '../../src/core/format';
import { groupBy, sumOf } from '../../src/core/lists';
import { cachedOf, inputOf } from '../../src/core/transcript/usage';
import { namesIn } from '../../src/sessions/disk';
import { readConversation } from '../../src/sessions/reader';
import { models } from './corpus';

const TARGET = 0.8;
const WORTH_JUDGING = 20_000;

const [folder] = process.argv.slice(2);
if (!folder) throw new Error('Name a folder of transcripts.');

// As for the warnings: over half of a context of 20k or more was written again, and not after a compaction.
const found = namesIn(folder, true)
  .filter((name) => name.endsWith('.jsonl'))
  .flatMap((name) => readConversation(join(folder, name), { models, keepHistory: true }).main.requests)
  .flatMap(({ miss, step }) => {
    const before = step?.from?.call;
    return miss && before && cachedOf(before) >= WORTH_JUDGING && miss.tokens > inputOf(before) / 2 ? [miss] : [];
  });
const misses = [...new Map(found.map((miss) => [miss.requestId, miss])).values()];
const tokensOf = (some: typeof misses) => sumOf(some, (miss) => miss.tokens);
const shareOf = (some: typeof misses) => tokensOf(some) / tokensOf(misses);
const percent = (some: typeof misses) => `${(100 * shareOf(some)).toFixed(1)}%`;

const groups = [...groupBy(misses, (miss) => `${miss.cause} (${miss.certainty})`)];
console.table(
  groups
    .sort(([, a], [, b]) => tokensOf(b) - tokensOf(a))
    .map(([cause, some]) => ({
      cause,
      misses: some.length,
      tokens: formatCount(tokensOf(some)),
      share: percent(some),
    })),
);
const explained = misses.filter((miss) => miss.cause !== 'unknown');
const certain = misses.filter((miss) => miss.certainty === 'certain');
console.log(`${percent(explained)} of the rewritten tokens have a cause, ${percent(certain)} a certain one.`);
process.exitCode = shareOf(explained) >= TARGET ? 0 : 1;
