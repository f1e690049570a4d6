/** `npm run fit -- DIR`: fits the token model on the transcripts in DIR/projects, and scores it with each project left out. */
import { writeFileSync } from 'node:fs';
import { scoreTable } from '../../src/cli/backtest';
import { onceEach } from '../../src/core/backtest';
import { asLastUsage, scoreOf } from '../../src/core/backtest-score';
import type { WeightTable } from '../../src/core/tokens/weights';
import { readCorpus, samplesOf } from './corpus';
import { fitWeights } from './regression';
import { backtestOf } from './validate';

const WEIGHTS_FILE = new URL('../../src/core/tokens/weights.json', import.meta.url);

/** One weight to a line, as the formatter would leave it. */
const textOf = (table: WeightTable) =>
  `${JSON.stringify(table, null, 2).replace(/\[\s+(\S+)\s+(\S+)\s+\]/g, '[$1 $2]')}\n`;

const [folder, option] = process.argv.slice(2);
const files = folder ? readCorpus(folder) : [];
const samples = samplesOf(files);
if (!samples.length) {
  console.error('Usage: npm run fit -- DIR [--no-validation], where DIR/projects/<project>/ holds transcripts');
  process.exit(2);
}

const table = fitWeights(samples);
writeFileSync(WEIGHTS_FILE, textOf(table));
const repositories = [...new Set(samples.map((sample) => sample.repository))];
console.log(`Fitted on ${samples.length} requests of ${repositories.length} projects.`);

if (option !== '--no-validation') {
  const leftOut = repositories.flatMap((repository) => {
    const others = fitWeights(samples.filter((sample) => sample.repository !== repository));
    const rows = backtestOf(
      files.filter((file) => file.repository === repository),
      others,
    );
    const { steps, median, p90 } = scoreOf(rows);
    console.log(`${repository}: ${steps} steps, median error ${median}, 90th percentile ${p90}`);
    return rows;
  });
  const rows = backtestOf(files, table);
  console.log(
    scoreTable({
      Fitted: scoreOf(rows),
      'Left out': scoreOf([...onceEach(leftOut)]),
      'Last usage': scoreOf(asLastUsage(rows)),
    }),
  );
}
