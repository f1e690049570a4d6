import { describeMissCause, describeMissRemedy } from '../cost/miss-words';
import { formatCount, formatPercent, formatTokens } from '../format';
import { oneLine, type Translate } from '../text';
import type { GroupKey } from './pieces';
import { settingsFor } from './policy-settings';
import type { Breakdown, Category, CostKind, Finding, Health, Policy, ResultRemedy, WhatIf } from './types';

export const describeCategory = (category: Category, t: Translate): string =>
  ({
    system: t('System prompt and reminders'),
    tools: t('Tool definitions'),
    memory: t('Memory and skills'),
    prompts: t('Prompts'),
    replies: t('Replies and tool calls'),
    thinking: t('Thinking'),
    toolResults: t('Tool results'),
    searchResults: t('Search results'),
    images: t('Images'),
  })[category];

export function describeGroup({ name, named }: { name: string; named: boolean }, t: Translate): string {
  const names: Record<GroupKey, string> = {
    base: t('System prompt and tools'),
    systemPrompt: t('System prompt'),
    definitions: t('Always loaded'),
    unrecorded: t('Not in the transcript'),
    kept: t('Kept through compaction'),
    prompt: t('Your prompts'),
    summary: t('Compaction summary'),
    reminder: t('Reminders and commands'),
    memory: t('Memory and skills'),
    toolDefinition: t('Tool definitions'),
    toolResult: t('Unknown tool'),
    image: t('Pasted images'),
    reply: t('Text'),
    thinking: t('Thinking'),
    toolCall: t('Unknown tool'),
  };
  return named ? oneLine(name) : names[name as GroupKey];
}

export const describeCostKind = (kind: CostKind, t: Translate): string =>
  ({
    input: t('Input'),
    output: t('Output'),
    cacheRead: t('Cache read'),
    cacheWrite: t('Cache write'),
    webSearch: t('Web search'),
  })[kind];

export const describeSource = (source: Breakdown['bySource'][number]['source'], t: Translate): string =>
  ({ main: t('Main conversation'), subagent: t('Subagents'), compaction: t('Compaction calls') })[source];

export function describePolicy(policy: Policy, t: Translate): string {
  if (policy.kind === 'compactAt') return t('Compact at {0}', formatTokens(policy.tokens));
  if (policy.kind === 'clearResults') {
    return t('Above {0}, clear all tool results but the last {1}', formatTokens(policy.aboveTokens), policy.keep);
  }
  const { resultCharacters: result, responseCharacters: response } = policy;
  return [
    result === undefined ? '' : t('Cap each tool result at {0} characters', formatCount(result)),
    response === undefined ? '' : t("Cap one response's results at {0} characters", formatCount(response)),
  ]
    .filter(Boolean)
    .join('; ');
}

/** How to get a replay's saving. */
export function describeSettings({ policy, settings }: Pick<WhatIf, 'policy' | 'settings'>, t: Translate): string {
  const named = settings.map(({ name, value }) => t('Set {0} to {1}.', name, value)).join(' ');
  if (policy.kind === 'compactAt') return named || t('No setting compacts at this size: run /compact yourself.');
  if (!named) return t('Claude Code has no setting for this.');
  return `${named} ${t('These cover Bash and MCP tools; other caps have no setting.')}`;
}

function remedyForResults(remedy: ResultRemedy, t: Translate): string {
  return {
    delete: t('Newer copies made them stale. Delete them with /compact once the file has been rewritten.'),
    summarise: t('Ask for a range of lines, or have a subagent summarise them.'),
    file: t('Keep long output in a file and search it. bashOutputMaxChars and MAX_MCP_OUTPUT_TOKENS do that for you.'),
  }[remedy];
}

export function describeFinding(finding: Finding, t: Translate): { title: string; remedy: string } {
  const [count, tokens] = [formatCount(finding.count), formatTokens(finding.tokens)];
  switch (finding.kind) {
    case 'avoidableMisses':
      return {
        title: t(
          'Cache misses from {0}: {1}, rewriting {2} tokens',
          describeMissCause(finding.cause, t),
          count,
          tokens,
        ),
        remedy: describeMissRemedy(finding.cause, t),
      };
    case 'highContext': {
      const policy = { kind: 'compactAt', tokens: finding.compactAt } as const;
      const setting = describeSettings({ policy, settings: settingsFor(policy) }, t);
      return {
        title: t('{0} requests above {1} tokens', count, formatTokens(finding.compactAt)),
        remedy: `${t('Compact earlier, or /clear between tasks.')} ${setting}`,
      };
    }
    case 'carriedImages':
      return {
        title: t(
          'Images carried for up to {0} requests: {1}, {2} tokens',
          formatCount(finding.requests),
          count,
          tokens,
        ),
        remedy: t('Run /compact once the screenshots have served, or have a subagent look at them.'),
      };
    case 'oversizedResults':
      return {
        title: t('Oversized {0} results: {1}, {2} tokens', oneLine(finding.tool), count, tokens),
        remedy: remedyForResults(finding.action, t),
      };
    case 'repeatedReads':
      return {
        title: t('Repeated reads of {0}: {1}, {2} tokens', oneLine(finding.path, 200), count, tokens),
        remedy: t('The file was unchanged and still in the context. Say in CLAUDE.md not to read such files again.'),
      };
    case 'unbatchedCalls':
      return {
        title: t('Runs of single tool calls: {0}, with {1} extra requests', count, formatCount(finding.requests)),
        remedy: t('Name the files in your prompt, or ask in CLAUDE.md for independent calls in one response.'),
      };
    case 'undelegatedReading':
      return {
        title: t('Stretches of reading kept in the context: {0}, {1} tokens', count, tokens),
        remedy: t('Ask for a subagent to explore. Only its report then stays in the context.'),
      };
  }
}

/** The four health figures, as pairs of label and value. */
export function describeHealth(health: Health, t: Translate): [string, string][] {
  const { input, growth, cacheReadRatio, compactions, requestsPerCompaction: every } = health;
  const spread = ({ median, p90, max }: Health['growth']) =>
    t('median {0}, 90% under {1}, largest {2}', ...[median, p90, max].map(formatTokens));
  return [
    [t('Input per request'), spread(input)],
    [t('Cache read ratio'), cacheReadRatio === null ? t('unknown') : formatPercent(cacheReadRatio)],
    [t('Growth per request'), spread(growth)],
    [t('Compactions'), every === null ? t('none') : t('{0}, one in {1} requests', compactions, formatCount(every))],
  ];
}
