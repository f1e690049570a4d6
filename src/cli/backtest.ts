import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Backtest, type BacktestRow, onceEach } from '../core/backtest';
import { asLastUsage, LARGE_STEP, type Score, scoreOf } from '../core/backtest-score';
import { formatCount } from '../core/format';
import type { ModelTable } from '../core/pricing/models';
import { filesOf, mainFileOf } from '../sessions/files';
import { recordsIn } from '../sessions/records';
import { loadModels, print } from './command';
import { type BacktestJson, jsonAs } from './json';
import { notATranscript } from './session';
import { table } from './table';

const count = (value?: number) => (value === undefined ? '-' : formatCount(value));
const percent = (share?: number) => (share === undefined ? '-' : `${(share * 100).toFixed(1)}%`);

const FIGURES: [string, (score: Score) => string][] = [
  ['Median error, tokens', (score) => count(score.median)],
  ['90th percentile, tokens', (score) => count(score.p90)],
  ['Large steps, median error', (score) => percent(score.largeMedian)],
  ['Large steps, 90th percentile', (score) => percent(score.largeP90)],
  ['Upper bound holds', (score) => percent(score.upperHolds)],
  ['Upper bound, median slack', (score) => percent(score.upperSlack)],
  ['Right after a compaction', (score) => percent(score.afterCompaction)],
];

export const scoreTable = (columns: Record<string, Score>): string =>
  table(
    ['', ...Object.keys(columns)],
    FIGURES.map(([name, figure]) => [name, ...Object.values(columns).map(figure)]),
  );

/** A transcript with its subagents' files, or every transcript under a folder. */
function transcriptsAt(path: string): string[] {
  if (!statSync(path).isDirectory())
    return filesOf(path).flatMap((file) => (file.source.role === 'sideCalls' ? [] : [file.path]));
  const paths = readdirSync(path, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => join(path, name))
    .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile());
  if (!paths.length) throw new Error(`${path} holds no transcripts (.jsonl files)`);
  return paths.sort();
}

function* rowsOf(paths: string[], models: ModelTable): Generator<BacktestRow> {
  for (const path of paths) {
    const backtest = new Backtest({ models }, mainFileOf(path).source);
    const lines = { good: 0, bad: 0 };
    for (const [record, line] of recordsIn(path)) {
      lines[record ? 'good' : 'bad']++;
      const row = record && backtest.add(record, line);
      if (row) yield row;
    }
    if (paths.length === 1 && lines.bad && !lines.good) throw notATranscript(path);
  }
}

function summaryOf(rows: BacktestRow[], files: number): string {
  const score = scoreOf(rows);
  const read = `Transcripts: ${count(files)}. Requests: ${count(rows.length)}.`;
  if (!score.steps && !score.compactions)
    return `${read} None follows another on the same model, so there is nothing to score.`;
  return [
    read,
    scoreTable({ 'Context Gauge': score, 'Last usage': scoreOf(asLastUsage(rows)) }),
    `Steps scored: ${count(score.steps)}, of which large: ${count(score.largeSteps)}. Compactions: ${count(score.compactions)}.`,
    `A large step adds ${count(LARGE_STEP)} tokens or more. Its error and its upper bound are judged against what it added.`,
    'Not scored: first requests, model switches, and subagents known only from progress records.',
  ].join('\n');
}

export function run(args: string[]): void {
  const { values, positionals } = parseArgs({ args, allowPositionals: true, options: { json: { type: 'boolean' } } });
  const [path, ...others] = positionals;
  if (!path || others.length) throw new Error('backtest takes one PATH: a transcript, or a folder of them');
  const paths = transcriptsAt(path);
  const rows = onceEach(rowsOf(paths, loadModels()));
  if (values.json) for (const row of rows) print(jsonAs<BacktestJson>(0)(row));
  else print(summaryOf([...rows], paths.length));
}
