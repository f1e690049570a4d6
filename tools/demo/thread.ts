import { Transcript, thinking } from '../../test/support/transcript';
import type { Random } from './random';
import { SCREEN } from './tools';

export interface Clock {
  now: number;
}

interface ThreadOptions {
  cwd: string;
  sessionId: string;
  model: string;
  agentId?: string;
}

const CHARACTERS_PER_TOKEN = 2.3;
const TOKENS_PER_BLOCK = 25;
const SCREENSHOT_TOKENS = Math.ceil(SCREEN.width / 28) * Math.ceil(SCREEN.height / 28);

/** A main conversation or a subagent, whose usage follows from what it has been sent and from the cache's rules. */
export class Thread {
  /** The size of the next request. */
  context: number;
  answeredAt = 0;
  private readonly builder: Transcript;
  /** The system prompt and tools. */
  private readonly fixed: number;
  private readonly caches = new Map<string, { tokens: number; expires: number }>();

  constructor(
    private readonly random: Random,
    private readonly clock: Clock,
    options: ThreadOptions,
  ) {
    const ttl = options.agentId ? '5m' : '1h';
    this.builder = new Transcript({ ...options, name: random.hex(12), version: '2.1.358', ttl });
    this.fixed = options.agentId ? 11_400 : 23_800;
    this.context = this.fixed;
  }

  get transcript() {
    this.builder.now = this.clock.now;
    return this.builder;
  }

  prompt(content) {
    this.context += this.tokensOf(content);
    this.transcript.prompt(content);
  }

  result(toolUseId: string, content, fields = {}) {
    this.context += this.tokensOf(content);
    this.transcript.result(toolUseId, content, fields);
  }

  reply(blocks: object[]) {
    const thought = this.random.chance(0.4) ? this.random.size(60, 1800) : 0;
    const output = thought + this.tokensOf(blocks);
    this.transcript.reply(thought ? [thinking(), ...blocks] : blocks, { ...this.send(), output });
    this.context += output;
    this.answeredAt = this.clock.now;
  }

  /** Returns the usage of the call that wrote the summary, which is billed but is not in the transcript. */
  compact(summary: string, trigger: 'manual' | 'auto') {
    const [preTokens, postTokens] = [this.context, this.tokensOf(summary)];
    const call = { ...this.send(), output: postTokens };
    this.transcript.compact(summary, { trigger, preTokens, postTokens });
    this.context = this.fixed + postTokens;
    for (const cache of this.caches.values()) cache.tokens = this.fixed;
    return call;
  }

  private send() {
    const { model, ttl } = this.builder;
    const cache = this.caches.get(model);
    const read = cache && cache.expires > this.clock.now ? cache.tokens : 0;
    const input = 2;
    const tokens = this.context - input;
    this.caches.set(model, { tokens, expires: this.clock.now + (ttl === '1h' ? 3_600_000 : 300_000) });
    return { input, read, write: tokens - read };
  }

  private tokensOf(content): number {
    if (typeof content === 'string') return TOKENS_PER_BLOCK + Math.round(content.length / CHARACTERS_PER_TOKEN);
    const ofBlock = (block) =>
      block.source ? SCREENSHOT_TOKENS : this.tokensOf(block.text ?? JSON.stringify(block.input));
    return content.reduce((sum, block) => sum + ofBlock(block), 0);
  }
}
