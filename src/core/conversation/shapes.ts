import type { ShapeEvent } from '../transcript/events';

/** The cached part of a request's system prompt and tools, as checksums. */
export interface Prefix {
  system: number;
  tools: Map<string, number>;
}

export interface PrefixChange {
  cause: 'tools' | 'system';
  /** `+added`, `-removed`, and changed ones by their bare names. */
  tools: string[];
}

/** The client's first system block can carry a stamp that differs by request and that the API does not cache. */
const BILLING_STAMP = 'x-anthropic-billing-header';

function checksum(text: string): number {
  let sum = text.length;
  for (let index = 0; index < text.length; index++) sum = (Math.imul(sum, 31) + text.charCodeAt(index)) | 0;
  return sum;
}

/** A deferred tool is sent where it was loaded, among the messages, so it leaves the prefix as it is. */
export const prefixOf = ({ system, tools }: ShapeEvent): Prefix => ({
  system: checksum(system.filter((block) => !block.startsWith(BILLING_STAMP)).join('\n')),
  tools: new Map(tools.filter((tool) => !tool.deferred).map((tool) => [tool.name, checksum(tool.definition)])),
});

export function changeBetween(before: Prefix, after: Prefix): PrefixChange | undefined {
  const tools = [...new Set([...before.tools.keys(), ...after.tools.keys()])]
    .filter((name) => before.tools.get(name) !== after.tools.get(name))
    .map((name) => (!before.tools.has(name) ? `+${name}` : after.tools.has(name) ? name : `-${name}`));
  if (tools.length) return { cause: 'tools', tools };
  return before.system === after.system ? undefined : { cause: 'system', tools };
}
