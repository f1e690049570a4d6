import type { ThreadState } from '../context/state';
import { modelKey } from '../pricing/models';

const SAFE_ARGUMENT = {
  model: /^[a-z0-9][\w.:/@-]{0,199}(?:\[1m\])?$/i,
  effort: /^(?:low|medium|high|xhigh|max)$/,
  fast: /^(?:on|off)$/,
};
/** No compaction leaves more of a context that was worth compacting. */
const LEFT_BY_COMPACTION = 0.8;

/** Safe to paste into a terminal: an argument has passed `commandFor`. */
export type SlashCommand = { name: 'compact' | 'clear' } | { name: keyof typeof SAFE_ARGUMENT; argument: string };

/** A command whose argument came from a transcript, or nothing when that text is not fit for a terminal. */
export function commandFor(name: keyof typeof SAFE_ARGUMENT, argument: string | undefined): SlashCommand | undefined {
  return argument && SAFE_ARGUMENT[name].test(argument) ? { name, argument } : undefined;
}

export const commandText = (command: SlashCommand): string =>
  'argument' in command ? `/${command.name} ${command.argument}` : `/${command.name}`;

/** Whether a conversation shows a command's effect. `/clear` shows as another conversation. */
export function hasRun(
  command: SlashCommand,
  before: ThreadState,
  { setup, context, unrecorded }: ThreadState,
): boolean {
  if (!('argument' in command)) return context.tokens < before.context.tokens * LEFT_BY_COMPACTION;
  if (unrecorded && !unrecorded.isCertain) return false;
  if (command.name === 'fast') return setup?.fast === (command.argument === 'on');
  if (command.name === 'effort') return setup?.effort === command.argument;
  return modelKey(setup?.model ?? '') === modelKey(command.argument);
}

/** Whether a price has risen past the one that the user agreed to. A running turn moves it a little. */
export const hasRisen = (agreedUsd: number | null, usd: number | null): boolean =>
  agreedUsd !== null && (usd === null || usd > agreedUsd * 1.1 + 0.02);
