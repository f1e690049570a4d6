import { pngBytes, Transcript, text, toolUse } from '../../test/support/transcript';
import { findings, request, serverLog, sourceCode, testOutput } from '../demo/content';
import { Random } from '../demo/random';

export type Kind = 'text' | 'images';

const NOUNS = ['order', 'token', 'invoice', 'message', 'session', 'usage', 'command', 'title'];
const BASE_TOKENS = 24_000;
const COMPACT_AT = 367_000;

/** Text and base64 are cut from pools, because making gigabytes afresh would take minutes. */
function makePools() {
  const random = new Random(1);
  const output = () =>
    [sourceCode(random, NOUNS, 12), testOutput(random, NOUNS, 12), serverLog(random, NOUNS, 6), '└─ déjà vu → ✓'].join(
      '\n',
    );
  const noise = Buffer.from(Uint8Array.from({ length: 2 ** 20 }, () => random.between(0, 255)));
  return {
    output: Array.from({ length: 100 }, output).join('\n'),
    prose: findings(random, NOUNS, 2000),
    base64: noise.toString('base64'),
  };
}

let pools: ReturnType<typeof makePools>;

/**
 * An endless conversation with the public corpus's mix: about 13 kB and five lines a request, 55% of the bytes in
 * `user` records, 28% in `assistant` and 10% in `progress`. With `images`, every fourth tool result is a screenshot.
 */
export class GeneratedConversation {
  readonly transcript: Transcript;
  requests = 0;
  private readonly random: Random;
  private cached = 0;
  private fresh = BASE_TOKENS;

  /** `options` go to the `Transcript`. */
  constructor(
    seed: number,
    private readonly kind: Kind,
    options = {},
  ) {
    pools ??= makePools();
    this.random = new Random(Math.imul(seed, 0x9e3779b1) >>> 0);
    const name = this.random.uuid().slice(0, 30);
    // A model that the peer can price too.
    this.transcript = new Transcript({ name, sessionId: this.random.uuid(), model: 'claude-opus-4-8', ...options });
  }

  /** The lines of one more request, with the prompt or the tool's result around it. */
  next(): string {
    const { random, transcript } = this;
    if (this.cached > COMPACT_AT) this.compact();
    if (!this.requests || random.chance(0.1)) this.prompt();
    const id = `${transcript.name.replaceAll('-', '').slice(0, 18)}${String(this.requests++).padStart(6, '0')}`;
    const path = `/code/app/src/${random.pick(NOUNS)}s/${random.between(1, 40)}.js`;
    const blocks: object[] = [];
    if (random.chance(0.45)) blocks.push({ type: 'thinking', thinking: '', signature: this.cut('base64', 400, 6000) });
    if (random.chance(0.5)) blocks.push(text(this.cut('prose', 60, 3000)));
    const edits = random.chance(0.25);
    const input = edits ? { old_string: this.cut('output', 80, 2000), new_string: this.cut('output', 80, 6000) } : {};
    blocks.push(toolUse(`toolu_${id}`, edits ? 'Edit' : 'Read', { file_path: path, ...input }));
    const output = Math.round(JSON.stringify(blocks).length / 3);
    transcript.wait(random.size(2, 40)).reply(blocks, {
      id: `msg_${id}`,
      ...{ input: 2, read: this.cached, write: this.fresh, output },
      ...{ server_tool_use: { web_search_requests: 0, web_fetch_requests: 0 }, service_tier: 'standard' },
      ...{ inference_geo: 'not_available', speed: 'standard' },
      message: { stop_sequence: null },
      fields: this.envelope(),
    });
    this.cached += this.fresh;
    this.fresh = output;
    this.result(`toolu_${id}`, path);
    return transcript.drain();
  }

  private envelope = () => ({ userType: 'external', entrypoint: 'cli', gitBranch: 'main', slug: 'quiet-green-otter' });

  private cut(pool: keyof typeof pools, shortest: number, longest: number): string {
    const length = this.random.size(shortest, longest);
    const start = this.random.between(0, pools[pool].length - length);
    return pools[pool].slice(start, start + length);
  }

  private prompt(): void {
    const { random, transcript } = this;
    const pause = random.chance(0.08) ? random.between(3700, 30_000) : random.size(10, 900);
    if (pause > 3600) [this.cached, this.fresh] = [0, this.cached + this.fresh];
    transcript.wait(pause).prompt(request(random, NOUNS), this.envelope());
    transcript.raw({ type: 'ai-title', aiTitle: request(random, NOUNS), sessionId: transcript.sessionId });
    transcript.raw({ type: 'file-history-snapshot', snapshot: { trackedFileBackups: this.cut('prose', 300, 4000) } });
    this.fresh += 30;
  }

  private result(toolUseId: string, filePath: string): void {
    const { random, transcript } = this;
    if (random.chance(0.85)) {
      const data = { type: 'bash_progress', output: this.cut('output', 200, 6000) };
      transcript.add({ type: 'progress', data, toolUseID: toolUseId, ...this.envelope() });
    }
    transcript.wait(random.size(1, 20));
    if (this.kind === 'images' && random.chance(0.25)) {
      const data =
        pngBytes(1920, 1080).toString('base64') + this.cut('base64', 100_000, 900_000).replace(/.{0,3}$/, '');
      const source = { type: 'base64', media_type: 'image/png', data };
      const toolUseResult = { type: 'image', file: { base64: data } };
      transcript.result(toolUseId, [{ type: 'image', source }], { toolUseResult, ...this.envelope() });
      this.fresh += 2700;
    } else {
      const content = this.cut('output', 150, 27_000);
      transcript.result(toolUseId, content, { toolUseResult: { file: { filePath, content } }, ...this.envelope() });
      this.fresh += Math.round(content.length / 2.4);
    }
    if (random.chance(0.3)) transcript.attachment('task_reminder', this.cut('prose', 300, 3000));
  }

  private compact(): void {
    const summary = this.cut('prose', 9000, 18_000);
    this.transcript.compact(summary, { trigger: 'auto', preTokens: this.cached, postTokens: 7000 });
    [this.cached, this.fresh] = [BASE_TOKENS, 12_000];
  }
}
