/** Builds transcripts record by record, in the shapes that Claude Code writes. Every method chains. */

export const START = Date.parse('2027-01-04T09:00:00Z');

export const text = (value) => ({ type: 'text', text: value });
export const thinking = (value = '') => ({ type: 'thinking', thinking: value, signature: 'c2lnbmVk' });
export const toolUse = (id, name, input = {}) => ({ type: 'tool_use', id, name, input });

/** The header of a PNG, which is all that its size is read from, and `padding` bytes more. */
export function pngBytes(width, height, padding = 0) {
  const bytes = Buffer.alloc(33 + padding, 7);
  Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex').copy(bytes);
  bytes.writeUInt32BE(width, 16);
  bytes.writeUInt32BE(height, 20);
  return bytes;
}

export const image = (width, height, padding = 0) => ({
  type: 'image',
  source: { type: 'base64', media_type: 'image/png', data: pngBytes(width, height, padding).toString('base64') },
});

export function usage({ input = 0, read = 0, write = 0, output = 0, ttl = '1h', ...rest } = {}) {
  return {
    input_tokens: input,
    cache_creation_input_tokens: write,
    cache_read_input_tokens: read,
    output_tokens: output,
    cache_creation: {
      ephemeral_5m_input_tokens: ttl === '5m' ? write : 0,
      ephemeral_1h_input_tokens: ttl === '1h' ? write : 0,
    },
    ...rest,
  };
}

export interface TranscriptOptions {
  name?: string;
  cwd?: string;
  model?: string;
  version?: string;
  ttl?: string;
  now?: number;
  sessionId?: string;
  agentId?: string;
}

interface ReplyOptions {
  id?: string;
  model?: string;
  stop?: string | null;
  message?: object;
  fields?: object;
  [usageField: string]: unknown;
}

export class Transcript {
  name = 's';
  cwd = '/code/app';
  model = 'claude-opus-5-6';
  version = '2.1.200';
  ttl = '1h';
  now = START;
  sessionId: string;
  agentId: string | undefined;
  records: (object | string)[] = [];
  leaf: string | null = null;
  count = 0;

  /** `name` keeps ids apart between transcripts; `agentId` makes it a subagent's. Fields can be changed midway. */
  constructor(options: TranscriptOptions = {}) {
    Object.assign(this, options);
    this.sessionId = options.sessionId ?? `session-${this.name}`;
  }

  wait(seconds) {
    this.now += seconds * 1000;
    return this;
  }

  /** A record outside the chain of parents, or a line of any text. */
  raw(record) {
    this.records.push(record);
    return this;
  }

  /** A record chained to the one before. */
  add(fields) {
    const { cwd, sessionId, version, agentId } = this;
    const uuid = `${this.name}-${++this.count}`;
    const timestamp = new Date(this.now).toISOString();
    this.raw({
      parentUuid: this.leaf,
      isSidechain: Boolean(agentId),
      agentId,
      cwd,
      sessionId,
      version,
      uuid,
      timestamp,
      ...fields,
    });
    this.leaf = uuid;
    return this;
  }

  prompt(content, fields = {}) {
    return this.add({ type: 'user', message: { role: 'user', content }, ...fields });
  }

  /** One record for each block. Giving an earlier `id` continues that response. Other options go into `usage`. */
  reply(
    content,
    { id = `msg_${this.name}_${this.count}`, model = this.model, stop, message, fields, ...counts }: ReplyOptions = {},
  ) {
    const blocks = typeof content === 'string' ? [text(content)] : content;
    const usualStop = blocks.some((block) => block.type === 'tool_use') ? 'tool_use' : 'end_turn';
    const shared = { id, type: 'message', role: 'assistant', model };
    const ending = {
      stop_reason: stop === undefined ? usualStop : stop,
      usage: usage({ ttl: this.ttl, ...counts }),
      ...message,
    };
    for (const block of blocks) {
      this.add({
        type: 'assistant',
        requestId: `req_${id}`,
        message: { ...shared, content: [block], ...ending },
        ...fields,
      });
    }
    return this;
  }

  result(toolUseId, content, fields = {}) {
    return this.prompt([{ type: 'tool_result', tool_use_id: toolUseId, content }], fields);
  }

  attachment(type, rendered, fields = {}) {
    return this.add({
      type: 'attachment',
      attachment: { type, ...fields },
      rendered: rendered && [{ content: rendered }],
    });
  }

  command(name, output) {
    return this.prompt(`<command-name>/${name}</command-name>`).prompt(
      `<local-command-stdout>${output}</local-command-stdout>`,
    );
  }

  compact(summary, compactMetadata: object = { trigger: 'manual' }) {
    this.add({
      type: 'system',
      subtype: 'compact_boundary',
      parentUuid: null,
      logicalParentUuid: this.leaf,
      compactMetadata,
    });
    return this.prompt(summary, { isCompactSummary: true });
  }

  /** The next record hangs from `uuid`, an earlier `leaf`. */
  rewindTo(uuid) {
    this.leaf = uuid;
    return this;
  }

  title(customTitle) {
    return this.raw({ type: 'custom-title', customTitle, sessionId: this.sessionId });
  }

  lines() {
    return this.records.map((record) => (typeof record === 'string' ? record : JSON.stringify(record)));
  }

  toString() {
    return this.lines()
      .map((line) => `${line}\n`)
      .join('');
  }

  /** The text of the records added since the last call, for appending to a file. */
  drain() {
    const written = this.toString();
    this.records = [];
    return written;
  }
}
