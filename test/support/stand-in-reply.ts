import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

export type Block =
  | { type: 'text'; text: string }
  | { type: 'thinking'; thinking: string; signature: string }
  | { type: 'tool_use'; id: string; name: string; input: object }
  | { type: 'pause'; wait: number | (() => Promise<unknown>) };

export interface Usage {
  input?: number;
  output?: number;
  read?: number;
  write5m?: number;
  write1h?: number;
  /** Further fields of the API's usage object, such as `speed`. */
  extra?: object;
}

export interface Reply {
  /** A string is a text block. */
  blocks?: (Block | string)[];
  usage?: Usage;
  /** Nothing is sent until this gate opens. */
  hold?: Gate;
  /** Answers with an API error in place of a message. */
  error?: { status: number; type?: string; message?: string };
}

export type Gate = ReturnType<typeof gate>;

export function gate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

const newId = (prefix: string) => `${prefix}_${randomUUID().replaceAll('-', '').slice(0, 24)}`;

export const thinking = (text = ''): Block => ({ type: 'thinking', thinking: text, signature: 'c3RhbmQtaW4=' });
export const toolUse = (name: string, input: object): Block => ({ type: 'tool_use', id: newId('toolu'), name, input });
/** Stalls the stream between two blocks, for some milliseconds or until the function's promise settles. */
export const pause = (wait: number | (() => Promise<unknown>)): Block => ({ type: 'pause', wait });

export function sendJson(response: ServerResponse, status: number, body: object) {
  response.writeHead(status, { 'content-type': 'application/json', 'request-id': newId('req') });
  response.end(JSON.stringify(body));
}

export function sendError(response: ServerResponse, error: NonNullable<Reply['error']>) {
  const { status, type = 'api_error', message = 'The stand-in was told to fail.' } = error;
  sendJson(response, status, { type: 'error', error: { type, message } });
}

export async function sendReply(response: ServerResponse, request: { model: string; stream?: boolean }, reply: Reply) {
  await reply.hold?.opened;
  if (reply.error) return sendError(response, reply.error);
  const blocks = (reply.blocks ?? ['OK.']).map((b): Block => (typeof b === 'string' ? { type: 'text', text: b } : b));
  const usage = apiUsage(reply.usage);
  const message = { id: newId('msg'), type: 'message', role: 'assistant', model: request.model, usage };
  const end = { stop_reason: blocks.some((b) => b.type === 'tool_use') ? 'tool_use' : 'end_turn', stop_sequence: null };
  if (!request.stream) {
    return sendJson(response, 200, { ...message, ...end, content: blocks.filter((b) => b.type !== 'pause') });
  }

  response.writeHead(200, { 'content-type': 'text/event-stream', 'request-id': newId('req') });
  const emit = (type: string, data = {}) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  // As in the real API, the output count is a placeholder until the last event.
  emit('message_start', {
    message: { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
  });
  let index = 0;
  for (const block of blocks) {
    if (block.type === 'pause') {
      await (typeof block.wait === 'number' ? sleep(block.wait) : block.wait());
      continue;
    }
    const [empty, ...deltas] = streamed(block);
    emit('content_block_start', { index, content_block: { ...block, ...empty } });
    for (const delta of deltas) emit('content_block_delta', { index, delta });
    emit('content_block_stop', { index: index++ });
  }
  emit('message_delta', { delta: end, usage });
  emit('message_stop');
  response.end();
}

/** The fields that a block starts with, then the deltas that fill them. */
function streamed(block: Exclude<Block, { type: 'pause' }>): object[] {
  if (block.type === 'text') return [{ text: '' }, { type: 'text_delta', text: block.text }];
  if (block.type === 'tool_use') {
    return [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }];
  }
  return [
    { thinking: '', signature: '' },
    { type: 'thinking_delta', thinking: block.thinking },
    { type: 'signature_delta', signature: block.signature },
  ];
}

function apiUsage({ input = 3, output = 10, read = 0, write5m = 0, write1h = 0, extra }: Usage = {}) {
  return {
    input_tokens: input,
    output_tokens: output,
    cache_read_input_tokens: read,
    cache_creation_input_tokens: write5m + write1h,
    cache_creation: { ephemeral_5m_input_tokens: write5m, ephemeral_1h_input_tokens: write1h },
    ...extra,
  };
}
