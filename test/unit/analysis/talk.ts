import { analyse } from '../../../src/core/analysis/analyse';
import { Conversation } from '../../../src/core/conversation/conversation';
import { cacheOutlook } from '../../../src/core/cost/cache';
import { quote } from '../../../src/core/cost/quote';
import { ModelTable } from '../../../src/core/pricing/models';
import { parseLine } from '../../../src/core/transcript/parse';
import { Transcript, toolUse } from '../../support/transcript';

export const models = new ModelTable();
/** USD for a token of Opus 5.6, the default model. */
export const OPUS = { input: 4e-6, output: 20e-6, read: 0.2e-6, write5m: 5e-6, write1h: 8e-6 };

const LINE = 'const total = orders.map((order) => order.price * 3);\n';
/** Text of roughly this many tokens. */
export const code = (tokens) => LINE.repeat(Math.ceil((tokens * 2.2) / LINE.length));

/** A transcript whose usage follows a warm cache, unless a response says otherwise. */
export class Talk extends Transcript {
  cached = 0;
  fresh = 0;

  /** A prompt, and a first response at `tokens` of input. */
  static from(tokens, options = {}) {
    return new Talk(options).say('Start.', tokens).answer();
  }

  say(content = 'Go on.', tokens = 10) {
    this.fresh += tokens;
    return this.prompt(content);
  }

  answer({ blocks = 'Done.', read = this.cached, output = 100, ...more } = {}) {
    const input = this.cached + this.fresh;
    [this.cached, this.fresh] = [input, output];
    return this.reply(blocks, { read, write: input - read, output, ...more });
  }

  /** One response that makes these calls, each `[tool, tokens or content, input]`, and their results. */
  call(...calls) {
    const ids = calls.map((_, index) => `toolu_${this.name}_${this.count}_${index}`);
    this.answer({ blocks: calls.map(([tool, , input], index) => toolUse(ids[index], tool, input)) });
    for (const [index, [, size, , tokens = 20]] of calls.entries()) {
      this.result(ids[index], typeof size === 'number' ? code(size) : size);
      this.fresh += typeof size === 'number' ? size : tokens;
    }
    this.lastIds = ids;
    return this;
  }

  turns(count, tokens = 10) {
    for (let turn = 0; turn < count; turn++) this.say(code(tokens), tokens).answer();
    return this;
  }

  /** The records of a current client that sends a request. */
  sending({ system = 'Be brief.', tools = { Read: 'Reads.' }, deferred = {}, effort, speed, keep } = {}) {
    const listed = (from, more) => Object.entries(from).map(([name, description]) => ({ name, description, ...more }));
    const shape = {
      system: [{ text: system }],
      tools: [...listed(tools), ...listed(deferred, { defer_loading: true })],
    };
    const shapeHash = JSON.stringify(shape);
    const { id: base, length = 0 } = this.lastSent ?? {};
    const id = `sent-${this.count}`;
    const params = { model: this.model, output_config: { effort }, speed };
    const timestamp = new Date(this.now).toISOString();
    this.lastSent = { id, length: (keep ?? length) + 2 };
    this.raw({ type: 'api-request-shape', shapeHash, shape });
    return this.raw({
      type: 'api-request',
      id,
      base,
      keep: keep ?? length,
      tail: [1, 2],
      shapeHash,
      params,
      timestamp,
    });
  }

  clear(compactedToolIds, tokensSaved) {
    this.fresh -= tokensSaved;
    return this.add({
      type: 'system',
      subtype: 'microcompact_boundary',
      microcompactMetadata: { compactedToolIds, tokensSaved },
    });
  }

  /** The next response has `tokens` of input. */
  compactTo(tokens) {
    [this.cached, this.fresh] = [0, tokens];
    return this.compact(code(3000));
  }

  conversation() {
    const conversation = new Conversation({ models, keepHistory: true });
    for (const [index, line] of this.lines().entries()) conversation.add(parseLine(line), index + 1);
    return conversation;
  }

  state() {
    return this.conversation().snapshot().main;
  }

  outlook() {
    return cacheOutlook(this.state(), this.now, models);
  }

  quote(action) {
    return quote(this.state(), action, { now: this.now, models });
  }

  analysis() {
    return analyse(this.conversation());
  }
}

export const sum = (values) => values.reduce((a, b) => a + b, 0);
