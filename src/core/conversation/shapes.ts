import type { PrefixChange, Setup } from '../context/state';
import type { Step } from '../context/types';
import { RecentMap } from '../recent-map';
import { hashOf } from '../text';
import type { ShapeEvent } from '../transcript/events';
import { clientDoes } from '../version';

/** The cached part of a request's system prompt and tools, as checksums. */
interface Prefix {
  system: number;
  tools: Map<string, number>;
}

/** The client's first system block can carry a stamp that differs by request and that the API does not cache. */
const BILLING_STAMP = 'x-anthropic-billing-header';

/** A deferred tool is sent where it was loaded, among the messages, so it leaves the prefix as it is. */
const prefixOf = ({ system, tools }: ShapeEvent): Prefix => ({
  system: hashOf(system.filter((block) => !block.startsWith(BILLING_STAMP)).join('\n')),
  tools: new Map(tools.filter((tool) => !tool.deferred).map((tool) => [tool.name, hashOf(tool.definition)])),
});

function changeBetween(before: Prefix, after: Prefix): PrefixChange | undefined {
  const tools = [...new Set([...before.tools.keys(), ...after.tools.keys()])]
    .filter((name) => before.tools.get(name) !== after.tools.get(name))
    .map((name) => (!before.tools.has(name) ? `+${name}` : after.tools.has(name) ? name : `-${name}`));
  if (tools.length) return { cause: 'tools', tools };
  return before.system === after.system ? undefined : { cause: 'system', tools };
}

const loadsTool = ({ added }: Step): boolean => added.some((item) => item.kind === 'toolDefinition');

/** Follows one thread's system prompt and tools: from its request shapes, or on older clients from what changes them. */
export class PrefixWatch {
  /** The client was started again since the last request. */
  resumed = false;
  private hasLoadedTool = false;
  private readonly prefixes = new RecentMap<string, Prefix>(16);

  addShape(shape: ShapeEvent): void {
    this.prefixes.set(shape.hash, prefixOf(shape));
  }

  answered(step: Step): void {
    this.resumed = false;
    this.hasLoadedTool ||= loadsTool(step);
  }

  /** Nothing when either shape is not on record. */
  change(cached: Setup, next: Setup): PrefixChange | undefined {
    if (cached.shapeHash === next.shapeHash) return undefined;
    const [before, after] = [cached, next].map(({ shapeHash = '' }) => this.prefixes.get(shapeHash));
    return before && after && changeBetween(before, after);
  }

  comingChange(cached: Setup, next: Setup, step: Step): PrefixChange['cause'] | undefined {
    const { version } = next;
    if (!version || clientDoes('keepsPrefix', version)) return this.change(cached, next)?.cause;
    if (this.resumed) return 'system';
    return !this.hasLoadedTool && clientDoes('loadsToolsLate', version) && loadsTool(step) ? 'tools' : undefined;
  }
}
