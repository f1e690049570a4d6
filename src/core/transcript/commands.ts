import { scaled } from '../format';
import { stripEscapes } from '../text';
import type { CommandOutcome } from './events';

const STDOUT = '<local-command-stdout>';
/** Every outcome is stated near the start; the rest can be a long table. */
const STATED_WITHIN = 4000;

/** The client prints a model's id, its display name, or an alias with either in brackets. */
function modelNamedIn(label: string): string | undefined {
  const suffix = /\[1m\]|1M context/i.test(label) ? '[1m]' : '';
  const id = /[\w.:/@-]*claude-[\w.:@-]*\w/.exec(label)?.[0];
  if (id) return id + suffix;
  const name = /\b([A-Z][a-z]+) (\d+)(?:\.(\d+))?\b/.exec(label);
  if (name) return `claude-${name.slice(1).filter(Boolean).join('-').toLowerCase()}${suffix}`;
  return /^`([^`\s]*[\d:/-][^`\s]*)`/.exec(label)?.[1];
}

export function readCommandOutcome(output: string): CommandOutcome | undefined {
  if (!output.startsWith(STDOUT)) return undefined;
  const text = stripEscapes(output.slice(STDOUT.length, STATED_WITHIN)).trimStart();

  // Fast mode moves to a model that has it, and a model without it turns it off.
  const speed = /^(?:\W{0,4}|Set model to .{1,300} · )Fast mode (ON|OFF)\b/.exec(text)?.[1];
  const fast = speed ? speed === 'ON' : undefined;
  const label = /^(?:Set model to|\W{0,4}Fast mode ON · model set to) (.{1,300})/.exec(text)?.[1];
  const model = label && (/doesn't recognize the model "([^"]+)"/.exec(text)?.[1] ?? modelNamedIn(label));
  if (model) return { kind: 'model', model, effort: /with `?(\w+)`? effort/.exec(label)?.[1], fast };
  if (fast !== undefined) return { kind: 'fast', on: fast };

  const effort = /^(?:Set effort level to|Effort level set to) `?(\w+)/.exec(text)?.[1];
  if (effort) return { kind: 'effort', effort };

  const used = /Context Usage[\s\S]*?\d[km]? ?\/ ?(\d{1,7}(?:\.\d+)?)([km]?)(?: tokens)? \(\d+%\)/i.exec(text);
  const compactWindow = used && Math.round(scaled(used[1], used[2]));
  return compactWindow ? { kind: 'context', compactWindow } : undefined;
}

/** A slash command as it was typed, from the tags that the client records it in. Other text stays as it is. */
export function asTyped(text: string): string {
  const tagged = (tag: string) => new RegExp(`<command-${tag}>([^<]*)`).exec(text.slice(0, STATED_WITHIN))?.[1];
  const name = text.startsWith('<command-') && tagged('name');
  return name ? `${name} ${tagged('args') ?? ''}` : text;
}
