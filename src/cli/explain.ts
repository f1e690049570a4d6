import { parseArgs } from 'node:util';
import { analyse } from '../core/analysis/analyse';
import { DEFAULT_POLICIES } from '../core/analysis/policy-settings';
import { treeOf } from '../core/analysis/tree';
import type { Policy } from '../core/analysis/types';
import { whatIf } from '../core/analysis/what-if';
import { describeFinding } from '../core/analysis/words';
import { scaled } from '../core/format';
import { readConversation } from '../sessions/reader';
import { loadModels, print, t } from './command';
import { explainTables } from './explain-tables';
import { type ExplainJson, jsonAs } from './json';
import { assertTranscript, sessionOf } from './session';

const OPTIONS = {
  'compact-at': { type: 'string' },
  'clear-above': { type: 'string' },
  keep: { type: 'string' },
  'cap-result': { type: 'string' },
  'cap-response': { type: 'string' },
  json: { type: 'boolean' },
} as const;

type SizeOption = Exclude<keyof typeof OPTIONS, 'json'>;

/** The replays that the options ask for, or one of each kind. */
function policiesOf(values: Partial<Record<SizeOption, string>>): Policy[] {
  const sizeOf = (option: SizeOption): number | undefined => {
    const text = values[option];
    if (text === undefined) return undefined;
    const [, digits, unit] = /^(\d{1,9}(?:\.\d+)?)([km]?)$/.exec(text.toLowerCase()) ?? [];
    const size = Math.round(scaled(digits, unit));
    if (size >= (option === 'keep' ? 0 : 1)) return size;
    throw new Error(`--${option} takes a number such as ${option === 'keep' ? '3' : '20000 or 200k'}, not '${text}'`);
  };
  const [tokens, above, keep] = [sizeOf('compact-at'), sizeOf('clear-above'), sizeOf('keep')];
  const [resultCharacters, responseCharacters] = [sizeOf('cap-result'), sizeOf('cap-response')];
  const clearing = DEFAULT_POLICIES.clearResults;
  const policies: Policy[] = [];
  if (tokens) policies.push({ kind: 'compactAt', tokens });
  if (above || keep !== undefined) {
    policies.push({ ...clearing, keep: keep ?? clearing.keep, aboveTokens: above ?? clearing.aboveTokens });
  }
  if (resultCharacters || responseCharacters)
    policies.push({ kind: 'capOutput', resultCharacters, responseCharacters });
  return policies.length ? policies : Object.values(DEFAULT_POLICIES);
}

export function run(args: string[]): void {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const policies = policiesOf(values);
  const { path } = sessionOf(positionals);
  const conversation = readConversation(path, { models: loadModels(), keepHistory: true });
  const snapshot = conversation.snapshot();
  assertTranscript(path, snapshot);
  const tree = treeOf(conversation);
  const analysis = analyse(conversation, tree);
  const replays = policies.map((policy) => whatIf(conversation, policy, tree));
  if (!values.json) {
    print(explainTables(snapshot, analysis, replays));
    return;
  }

  const { composition, misses, findings, breakdown, burnRate, health } = analysis;
  const iso = (time: number) => (time ? new Date(time).toISOString() : null);
  const json = jsonAs<ExplainJson>()({
    path,
    composition,
    misses: misses.map((miss) => ({ ...miss, time: iso(miss.time) })),
    findings: findings.map((finding) => ({ ...finding, ...describeFinding(finding, t) })),
    whatIf: replays.map(({ tokens: _, ...replay }) => replay),
    breakdown,
    burnRate: burnRate && { ...burnRate, until: iso(burnRate.until) },
    health,
    badLines: snapshot.badLines,
  });
  print(json);
}
