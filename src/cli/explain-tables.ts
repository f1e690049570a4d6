import type { Analysis, Breakdown, Composition, Finding, ThreadMiss, Weight, WhatIf } from '../core/analysis/types';
import {
  describeCategory,
  describeCostKind,
  describeFinding,
  describeGroup,
  describeHealth,
  describePolicy,
  describeSettings,
  describeSource,
} from '../core/analysis/words';
import type { Snapshot } from '../core/context/state';
import { describeMissReason } from '../core/cost/miss-words';
import { describeUsd } from '../core/cost/price-list';
import { formatCount, formatPercent, formatTokens, formatUsd } from '../core/format';
import { describeCost } from '../core/status-words';
import { oneLine } from '../core/text';
import { t } from './command';
import { table } from './table';

const SHOWN = { groups: 3, items: 8, misses: 15 };
const LABEL_LENGTH = 56;

const usd = (amount: number | null) => describeUsd(amount, t);
const share = (part: number | null) => (part === null ? '' : part > 0 && part < 0.005 ? '<1%' : formatPercent(part));
const section = (title: string, ...parts: string[]) => [title, ...parts.filter(Boolean)].join('\n');
/** A path is told by its end. */
const tailOf = (path: string) => (path.length > LABEL_LENGTH ? `…${path.slice(1 - LABEL_LENGTH)}` : path);

function contextSection({ tokens, categories, heaviest, files }: Composition): string {
  const cells = (part: Weight) => [formatCount(part.tokens), share(part.tokens / tokens), usd(part.carriedUsd)];
  const head = ['Tokens', 'Share', 'Carrying cost'];
  const parts = categories.flatMap((part) => [
    [describeCategory(part.category, t), '', ...cells(part)],
    ...part.groups
      .slice(0, part.groups.length > 1 || part.groups[0]?.named ? SHOWN.groups : 0)
      .map((group) => ['', describeGroup(group, t), ...cells(group)]),
  ]);
  const items = heaviest.filter((item) => item.line).slice(0, SHOWN.items);
  const itemRows = items.map((item) => [
    describeGroup({ name: item.group, named: item.named }, t),
    item.path ? tailOf(item.path) : oneLine(item.label, LABEL_LENGTH),
    String(item.line),
    ...cells(item),
  ]);
  const fileRows = files.slice(0, SHOWN.items).map((file) => [tailOf(file.path), ...cells(file)]);
  return section(
    `In the context: ${formatCount(tokens)} tokens`,
    table(['Category', 'Largest parts', ...head], parts, 2),
    items.length ? table(['Heaviest items', '', 'Line', ...head], itemRows, 2) : '',
    files.length ? table(['File', ...head], fileRows) : '',
  );
}

function costSection({ total, byKind, byModel, bySource }: Breakdown, { burnRate }: Analysis): string {
  const kinds = byKind.map((row) => [
    describeCostKind(row.kind, t),
    formatCount(row.tokens),
    share(row.tokenShare),
    usd(row.usd),
    share(row.usdShare),
  ]);
  const spenders = [
    ...byModel.map((row) => ({ ...row, name: row.model })),
    ...(bySource.length > 1 ? bySource : []).map((row) => ({ ...row, name: describeSource(row.source, t) })),
  ].map((row) => [row.name, formatCount(row.requests), usd(row.usd), share(row.usdShare)]);
  return section(
    `Cost: ${describeCost(total, t)}`,
    burnRate?.usdPerHour ? `${formatUsd(burnRate.usdPerHour)} an hour over its last ${burnRate.minutes} min` : '',
    table(['Kind', 'Tokens', 'Of tokens', 'Cost', 'Of cost'], kinds),
    table(['Spent on', 'Requests', 'Cost', 'Of cost'], spenders),
  );
}

function missSection(misses: ThreadMiss[]): string {
  if (!misses.length) return 'Cache misses: none';
  const dearest = [...misses].sort((a, b) => (b.extraUsd ?? 0) - (a.extraUsd ?? 0) || b.tokens - a.tokens);
  const rows = dearest
    .slice(0, SHOWN.misses)
    .map((miss) => [
      describeMissReason(miss, t),
      miss.agentId ? `subagent ${oneLine(miss.agentId, 20)}` : `line ${miss.line}`,
      formatCount(miss.tokens),
      usd(miss.extraUsd),
    ]);
  const note = misses.length > rows.length ? `, of which the ${rows.length} dearest (--json has all)` : '';
  return section(`Cache misses: ${misses.length}${note}`, table(['Cause', 'Where', 'Tokens', 'Extra cost'], rows, 2));
}

function findingSection(findings: Finding[]): string {
  const lines = findings.map((finding) => {
    const { title, remedy } = describeFinding(finding, t);
    return `${usd(finding.usd).padStart(9)}  ${title}${finding.line ? ` (line ${finding.line})` : ''}\n${' '.repeat(11)}${remedy}`;
  });
  return lines.length ? section('Findings (they overlap, so the savings do not add up)', ...lines) : 'Findings: none';
}

function replayLines(replay: WhatIf): string {
  const { policy, events, savedUsd, actualUsd, actualPeakTokens, peakTokens } = replay;
  const name = `  ${describePolicy(policy, t)}: `;
  if (!events) return `${name}no change`;
  const money =
    savedUsd === null
      ? usd(null)
      : `${savedUsd < 0 ? `costs ${usd(-savedUsd)} more than` : `saves ${usd(savedUsd)} of`} ${usd(actualUsd)}`;
  const peak = `peak ${formatTokens(actualPeakTokens)} → ${formatTokens(peakTokens)}`;
  return `${name}${money}, ${peak}\n    ${describeSettings(replay, t)}`;
}

export function explainTables({ title, badLines }: Snapshot, analysis: Analysis, replays: WhatIf[]): string {
  const { composition, breakdown, misses, findings, health } = analysis;
  const heading = section(title || 'New conversation', badLines ? `Unreadable lines skipped: ${badLines}` : '');
  if (!breakdown.total.requests) return `${heading}\nThere is nothing to explain before the first reply.`;
  return [
    heading,
    contextSection(composition),
    costSection(breakdown, analysis),
    missSection(misses),
    findingSection(findings),
    section('What if', ...replays.map(replayLines)),
    section('Health', ...describeHealth(health, t).map(([label, value]) => `  ${label.padEnd(20)}${value}`)),
  ].join('\n\n');
}
