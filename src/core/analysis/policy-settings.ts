import { characterLimitOf, DEFAULT_CLIENT_LIMITS } from '../context/client-limits';
import { COMPACT_BUFFER, SMALLEST_WINDOW } from '../cost/limits';
import type { Policy, WhatIf } from './types';

/** Where the controls start. */
export const DEFAULT_POLICIES = {
  compactAt: { kind: 'compactAt', tokens: 167_000 },
  clearResults: { kind: 'clearResults', keep: 3, aboveTokens: 100_000 },
  capOutput: { kind: 'capOutput', resultCharacters: 10_000 },
} as const satisfies { [K in Policy['kind']]: Policy };

/** The least that the client accepts. */
const LEAST = { window: SMALLEST_WINDOW, bashCharacters: 4000 };
/** The client's own reckoning, by which it decides whether an MCP result is over its limit. */
const CHARACTERS_PER_TOKEN = 4;

export function settingsFor(policy: Policy): WhatIf['settings'] {
  if (policy.kind === 'compactAt') {
    const value = policy.tokens + COMPACT_BUFFER;
    return value >= LEAST.window ? [{ name: 'autoCompactWindow', value }] : [];
  }
  if (policy.kind === 'clearResults' || policy.resultCharacters === undefined) return [];
  const characters = policy.resultCharacters;
  const tokens = Math.round(characters / CHARACTERS_PER_TOKEN);
  return [
    ...(characters < characterLimitOf('Bash')
      ? [{ name: 'bashOutputMaxChars', value: Math.max(characters, LEAST.bashCharacters) }]
      : []),
    ...(tokens < DEFAULT_CLIENT_LIMITS.mcpTokens ? [{ name: 'MAX_MCP_OUTPUT_TOKENS', value: tokens }] : []),
  ];
}
