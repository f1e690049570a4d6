import { describeMissCause } from '../cost/miss-words';
import { describeUsd } from '../cost/price-list';
import { formatCount } from '../format';
import type { Totals } from '../pricing/tally';
import type { Translate } from '../text';
import type { PlanComparison, PlanUse } from './plan-use';
import type { BlockUsage } from './usage';

/** UTC, because the reader is in another time zone. */
const formatUtc = (time: number): string => new Date(time).toISOString().slice(0, 16).replace('T', ' ');
const formatRate = (pointsPerUsd: number): string => `${Number(pointsPerUsd.toPrecision(2))}%`;
const formatPoints = (points: number): string => `${Math.round(points)}%`;

function describeVerdict({ verdict, use, usual }: PlanComparison, t: Translate): string {
  const expected = usual?.expectedPoints ?? 0;
  const verdicts: Record<PlanComparison['verdict'], string> = {
    unpriced: t('Some requests have no known price, so this block cannot be compared.'),
    nothingHere: t('This machine made no request in that time, so its transcripts explain none of it.'),
    tooLittle: t('That is too little of the limit to compare.'),
    noOtherBlocks: t('No other block has a percentage to compare with.'),
    usual: t('This block is in line with the others.'),
    higher: t(
      "That predicts {0}, so about {1} of the limit is not explained by this machine's transcripts.",
      formatPoints(expected),
      formatPoints(Math.round(use.points) - Math.round(expected)),
    ),
    lower: t('That predicts {0}, so this block took less of the limit than usual.', formatPoints(expected)),
  };
  return verdicts[verdict];
}

const describeRise = ({ start, end, points, usd }: PlanUse, t: Translate): string =>
  t(
    'From {0} to {1} UTC the limit rose by {2} while this machine spent {3}, which does not explain it.',
    formatUtc(start),
    formatUtc(end),
    formatPoints(points),
    describeUsd(usd, t),
  );

/** The comparison, then each rise that is not explained: one paragraph each. */
export function describePlanUse(plan: PlanComparison, t: Translate): string[] {
  const { use, pointsPerUsd, usual } = plan;
  const sentences = [
    t('{0} of the 5-hour limit went while this machine spent {1}.', formatPoints(use.points), describeUsd(use.usd, t)),
    pointsPerUsd !== null && t('That is {0} per dollar.', formatRate(pointsPerUsd)),
    usual && t('The median of other blocks ({0}) is {1} per dollar.', usual.blocks, formatRate(usual.pointsPerUsd)),
    describeVerdict(plan, t),
  ];
  return [sentences.filter(Boolean).join(' '), ...plan.unexplained.map((rise) => describeRise(rise, t))];
}

/** Padded, so that it also reads well where Markdown is not rendered. */
function table(headings: string[], rows: string[][]): string {
  const widths = headings.map((heading, column) =>
    Math.max(3, heading.length, ...rows.map((row) => row[column]?.length ?? 0)),
  );
  const rule = widths.map((width, column) => (column ? ':' : '').padStart(width, '-'));
  const pad = (cell: string, column: number) => cell[column ? 'padStart' : 'padEnd'](widths[column] ?? 0);
  return [headings, rule, ...rows].map((cells) => `| ${cells.map(pad).join(' | ')} |`).join('\n');
}

function modelTable({ byModel, totals }: BlockUsage, t: Translate): string {
  const row = (name: string, sums: Totals) => [
    name,
    ...[sums.requests, sums.inputTokens, sums.outputTokens, sums.cacheWriteTokens, sums.cacheReadTokens].map(
      formatCount,
    ),
    describeUsd(sums.usd, t),
  ];
  return table(
    [t('Model'), t('Requests'), t('Input'), t('Output'), t('Cache write'), t('Cache read'), t('Cost')],
    [...byModel.map((sums) => row(sums.name || t('Other models'), sums)), row(t('Total'), totals)],
  );
}

function missSection({ misses }: BlockUsage, t: Translate): string[] {
  const rows = misses.map(({ cause, count, tokens, extraUsd }) => [
    describeMissCause(cause, t),
    formatCount(count),
    formatCount(tokens),
    describeUsd(extraUsd, t),
  ]);
  const headings = [t('Likely cause'), t('Misses'), t('Tokens rewritten'), t('Extra cost')];
  return [`### ${t('Cache misses')}`, rows.length ? table(headings, rows) : t('No cache misses.')];
}

function planSection({ plan }: BlockUsage, t: Translate): string[] {
  if (!plan) return [];
  return [
    `### ${t('Plan limit')}`,
    ...describePlanUse(plan, t),
    plan.source === 'typed'
      ? t('The percentage was entered by the user.')
      : t('The percentages were reported by Claude Code.'),
    t(
      'Other devices, claude.ai and deleted transcripts count towards the limit and are not seen here. How the plan weighs models and tokens is not published, so a different mix of them can also change the rate.',
    ),
  ];
}

/** Markdown for a support request. */
export function describeUsage(usage: BlockUsage, t: Translate): string {
  const { start, end, conversations, subagents, peakTokens, totals } = usage;
  const facts = [
    t('Conversations: {0}', conversations),
    t('Subagents: {0}, costing {1}', subagents.count, describeUsd(subagents.totals.usd, t)),
    t('Largest context: {0} tokens', formatCount(peakTokens)),
    totals.unpricedRequests > 0 && t('Requests with no known price: {0}', formatCount(totals.unpricedRequests)),
  ];
  const paragraphs = [
    `## ${t('Claude Code usage from {0} to {1} UTC', formatUtc(start), formatUtc(end))}`,
    facts.flatMap((fact) => (fact ? `- ${fact}` : [])).join('\n'),
    modelTable(usage, t),
    ...missSection(usage, t),
    ...planSection(usage, t),
    t("Counted by Context Gauge from one machine's transcripts. Dollars are list-price equivalents."),
  ];
  return `${paragraphs.join('\n\n')}\n`;
}
