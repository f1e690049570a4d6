import { parseArgs } from 'node:util';
import { describeAdvice } from '../core/advice/describe';
import { adviceFor } from '../core/advice/rules';
import { DEFAULT_THRESHOLD_USD } from '../core/advice/types';
import type { Snapshot } from '../core/context/state';
import { priceListCells, priceListHeadings } from '../core/cost/price-list';
import { type Status, statusOf } from '../core/status';
import { describeGauge, describeStatus } from '../core/status-words';
import { currentConversation } from '../sessions/current';
import { loadSnapshot } from '../sessions/saved-state';
import { configFolder, loadModels, print, t } from './command';
import { jsonAs, type StatusJson } from './json';
import { assertTranscript, sessionOf } from './session';
import { table } from './table';

function timeOf(text: string | undefined): number {
  const time = text === undefined ? Date.now() : /^\d{4}-\d\d-\d\d/.test(text) ? Date.parse(text) : Number.NaN;
  if (Number.isNaN(time)) throw new Error(`--now takes an ISO time such as 2027-01-04T09:00:00Z, not '${text}'`);
  return time;
}

function printForPeople(status: Status, { title, badLines }: Snapshot, advice: { text: string }[], now: number): void {
  print([title || 'New conversation', status.modelName].filter(Boolean).join(' · '));
  if (!status.model) {
    print('The gauge starts with the first reply.');
    return;
  }
  print(`${describeGauge(status, now, t)}\n`);
  for (const [label, value] of Object.values(describeStatus(status, now, t))) print(label.padEnd(9) + value);
  if (badLines) print(`Unreadable lines skipped: ${badLines}`);
  for (const { text } of advice) print(`\n${text}`);
  const prices = status.priceList.map((row) => priceListCells(row, t));
  print(`\n${table(priceListHeadings(t), prices)}`);
}

export async function run(args: string[]): Promise<void> {
  const options = { now: { type: 'string' }, json: { type: 'boolean' } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const now = timeOf(values.now);
  const { path, running } = sessionOf(positionals);
  const pricing = { now, models: loadModels() };
  const snapshot = await loadSnapshot(path, pricing.models);
  assertTranscript(path, snapshot);
  const current = currentConversation(configFolder(), { path, snapshot, running }, pricing);
  const status = statusOf(current.snapshot, current.client, pricing);
  const standing = adviceFor({ ...current, pricing, thresholdUsd: DEFAULT_THRESHOLD_USD });
  const advice = standing.map((entry) => ({ kind: entry.kind, text: describeAdvice(entry, t) }));
  const { expiresAt } = status.cache;
  const cache = { ...status.cache, expiresAt: expiresAt === null ? null : new Date(expiresAt).toISOString() };
  const { planLimits } = current.guard;
  if (values.json) print(jsonAs<StatusJson>()({ path, ...status, cache, planLimits, advice }));
  else printForPeople(status, snapshot, advice, now);
}
