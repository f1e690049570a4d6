import type { Miss, MissCause } from '../context/types';
import { formatDuration, formatTokens, formatUsd } from '../format';
import type { Translate } from '../text';

/** A cause in a word or two. */
export function describeMissCause(cause: MissCause, t: Translate): string {
  const names: Record<MissCause, string> = {
    expiry: t('expiry'),
    model: t('model switch'),
    effort: t('effort change'),
    fast: t('fast mode'),
    tools: t('tools changed'),
    system: t('system prompt changed'),
    image: t('image'),
    upgrade: t('Claude Code upgrade'),
    compaction: t('compaction'),
    'subagent wake-up': t('subagent wake-up'),
    history: t('earlier messages changed'),
    unknown: t('unknown'),
  };
  return names[cause];
}

/** The cause with its evidence and its certainty: `expiry (idle 72m)`, `likely tools changed (+WebFetch)`. */
export function describeMissReason({ cause, certainty, detail, idleSeconds }: Miss, t: Translate): string {
  const waited = cause === 'expiry' || cause === 'subagent wake-up';
  const evidence = waited ? t('idle {0}', formatDuration(idleSeconds * 1000)) : detail;
  const reason = describeMissCause(cause, t) + (evidence ? ` (${evidence})` : '');
  return certainty === 'likely' ? t('likely {0}', reason) : reason;
}

/** What happened, what it cost and why. */
export function describeMiss(miss: Miss, t: Translate): string {
  const [tokens, reason] = [formatTokens(miss.tokens), describeMissReason(miss, t)];
  return miss.extraUsd === null
    ? t('A cache miss rewrote {0} tokens. Cause: {1}.', tokens, reason)
    : t('A cache miss rewrote {0} tokens and cost {1} extra. Cause: {2}.', tokens, formatUsd(miss.extraUsd), reason);
}

/** How to avoid the next one. Empty where there is nothing to do. */
export function describeMissRemedy(cause: MissCause, t: Translate): string {
  const remedies: Record<MissCause, string> = {
    expiry: t('Run /compact before a break. On the 5-minute tier, set promptCacheTtl to 1h.'),
    model: t('Switch model after /clear or /compact, or give the task to a subagent on the other model.'),
    effort: t('Choose the effort at the start, or after /compact.'),
    fast: t('Turn fast mode on at the start, or after /compact.'),
    tools: t('Connect MCP servers and plugins before the first prompt.'),
    system: t('Keep Claude Code running between prompts, and change its settings between conversations.'),
    image: t('Run /compact before adding more images, or have a subagent look at them.'),
    upgrade: t('Run /compact before restarting on a new version, or start a new conversation there.'),
    compaction: '',
    'subagent wake-up': t('Start a new subagent in place of waking a large one, or set subagentPromptCacheTtl to 1h.'),
    history: '',
    unknown: '',
  };
  return remedies[cause];
}
