import { join } from 'node:path';
import { expect } from 'vitest';
import { scoreOf } from '../../../src/core/backtest-score';
import { readCorpus, samplesOf } from '../../../tools/accuracy/corpus';
import { fitWeights } from '../../../tools/accuracy/regression';
import { backtestOf } from '../../../tools/accuracy/validate';
import { test } from '../../support/client-fixtures';
import { Transcript, toolUse } from '../../support/transcript';

const WORDS = ['the', 'gauge', 'Measure', '1024', 'a.b', 'cache\n', '(size)', 'transcripts'];

/** Its tokenizer gives two tokens to a word and nine to a result, and a hidden hook adds 700 now and then. */
function project(name, seed) {
  const transcript = new Transcript({ name }).prompt('Go');
  let input = 20_000;
  for (let index = 0; index < 40; index++) {
    const words = Array.from(
      { length: 20 + ((index * 37) % 600) },
      (_, n) => WORDS[(n * n + seed) % (3 + (index % 6))],
    );
    transcript
      .reply([toolUse(`t${index}`, `mcp__${name}__look`)], { write: input, output: 50 })
      .result(`t${index}`, words.join(' '));
    input += 50 + 9 + 2 * words.length + (index % 13 === 5 ? 700 : 0);
  }
  return String(transcript);
}

test("the fit learns a tokenizer that holds for a project left out, and keeps priors and people's tool names out of it", ({
  scratch,
}) => {
  for (const [seed, name] of ['a', 'b', 'c'].entries())
    scratch.write(join('projects', name, 's.jsonl'), project(name, seed));
  const [leftOut, ...others] = readCorpus(scratch.workspace);

  const table = fitWeights(samplesOf(others));

  const rows = backtestOf([leftOut], table);
  expect(Math.abs(rows[1].predicted - rows[1].actual)).toBeLessThan(6);
  expect(scoreOf(rows).largeMedian).toBeLessThan(0.02);
  expect(table.text['hangul.character']).toEqual([0.9, 1.4]);
  expect(JSON.stringify(table)).not.toContain('mcp__');
});
