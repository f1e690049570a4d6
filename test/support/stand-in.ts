import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { type Reply, sendError, sendJson, sendReply } from './stand-in-reply';
import { until } from './wait';

export { gate, pause, type Reply, thinking, toolUse, type Usage } from './stand-in-reply';

/** `side` is whatever the client asks for its own purposes: titles, suggestions, the model-switch probe. */
export type RequestKind = 'turn' | 'subagent' | 'compaction' | 'side' | 'count';

export interface RequestBody {
  model: string;
  stream?: boolean;
  system?: unknown;
  tools?: { name: string }[];
  messages: { role: string; content: unknown }[];
  [field: string]: unknown;
}

export interface Received {
  kind: RequestKind;
  /** `Date.now()` on arrival. */
  at: number;
  headers: IncomingHttpHeaders;
  body: RequestBody;
}

type Scripted = Reply | ((body: RequestBody) => Reply);
type ScriptedKind = Exclude<RequestKind, 'count'>;

/** An imitation of Anthropic's Messages API on loopback, which answers from a script and remembers what it was asked. */
export class StandIn {
  url = '';
  readonly received: Received[] = [];
  /** What each kind of request gets once its script has run out. */
  readonly defaults: Record<ScriptedKind, Scripted> = {
    turn: { usage: { write1h: 20_000 } },
    subagent: { usage: { write5m: 10_000 } },
    compaction: { blocks: ['<summary>The work so far, in brief.</summary>'], usage: { read: 20_000, output: 500 } },
    side: { usage: { input: 0, output: 0 } },
  };
  /** `missing` answers 404, as many gateways do, and `failing` answers 500. */
  countTokens: 'missing' | 'failing' | ((body: RequestBody) => number) = (body) =>
    Math.ceil(JSON.stringify(body).length / 3);

  private readonly scripts: Record<ScriptedKind, Scripted[]> = { turn: [], subagent: [], compaction: [], side: [] };
  private readonly server = createServer((request, response) => {
    this.answer(request, response).catch((error) => response.destroy(error));
  });

  static async start() {
    const api = new StandIn();
    await once(api.server.listen(0, '127.0.0.1'), 'listening');
    api.url = `http://127.0.0.1:${(api.server.address() as AddressInfo).port}`;
    return api;
  }

  /** Queues the replies to the main conversation's next requests. */
  script(...replies: Scripted[]) {
    this.scriptFor('turn', ...replies);
  }

  scriptFor(kind: ScriptedKind, ...replies: Scripted[]) {
    this.scripts[kind].push(...replies);
  }

  requests(kind: RequestKind = 'turn') {
    return this.received.filter((request) => request.kind === kind);
  }

  /** Waits for the `count`th request of a kind, counted from 1 since the start. */
  waitForRequest(count: number, kind: RequestKind = 'turn') {
    return until(`${kind} request ${count}`, () => this.requests(kind)[count - 1]);
  }

  async close() {
    this.server.close().closeAllConnections();
    await once(this.server, 'close');
  }

  private async answer(request: IncomingMessage, response: ServerResponse) {
    const path = new URL(request.url ?? '', this.url).pathname;
    const notFound = () => sendError(response, { status: 404, type: 'not_found_error', message: 'Not found' });
    if (path !== '/v1/messages' && path !== '/v1/messages/count_tokens') return notFound();
    const body = (await json(request)) as RequestBody;
    const kind = path === '/v1/messages' ? kindOf(body, request.headers) : 'count';
    this.received.push({ kind, at: Date.now(), headers: request.headers, body });
    if (kind !== 'count') {
      const reply = this.scripts[kind].shift() ?? this.defaults[kind];
      return sendReply(response, body, typeof reply === 'function' ? reply(body) : reply);
    }
    if (this.countTokens === 'missing') return notFound();
    if (this.countTokens === 'failing') return sendError(response, { status: 500 });
    sendJson(response, 200, { input_tokens: this.countTokens(body) });
  }
}

function kindOf(body: RequestBody, headers: IncomingHttpHeaders): ScriptedKind {
  if (!body.stream || !body.tools?.length) return 'side';
  // These two resend the whole conversation with its tools, so only the closing instruction gives them away.
  const instruction = JSON.stringify(body.messages.findLast((message) => message.role === 'user'));
  if (instruction.includes('CRITICAL: Respond with TEXT ONLY')) return 'compaction';
  if (instruction.includes('[SUGGESTION MODE')) return 'side';
  return headers['x-claude-code-agent-id'] ? 'subagent' : 'turn';
}
