import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { CLIENT_BINARY, type ClientOptions, clientEnv, findTranscript, type Sandbox } from './client';
import { writeWithFolders } from './scratch';
import { stop, until } from './wait';

type Message = ReturnType<typeof JSON.parse>;

const PANEL_ARGS =
  '-p --input-format stream-json --output-format stream-json --verbose --permission-prompt-tool stdio --permission-mode default';

/** The real Claude Code, driven over the protocol that its VS Code panel uses. */
export class PanelClient {
  /** Everything that the client has printed. */
  readonly messages: Message[] = [];
  readonly process: ChildProcessWithoutNullStreams;
  /** The panel's stamp on what a person typed. Old panels and scripts send none. */
  origin: { kind: string } | undefined = { kind: 'human' };
  private readonly taken = new Set<Message>();
  private readonly config: string;
  private stderr = '';

  constructor(sandbox: Sandbox, { args = [], env, cwd = sandbox.scratch.workspace }: ClientOptions = {}) {
    this.config = env?.CLAUDE_CONFIG_DIR ?? sandbox.scratch.config;
    this.process = spawn(CLIENT_BINARY, [...PANEL_ARGS.split(' '), ...args], {
      cwd,
      env: clientEnv(sandbox, { CLAUDE_CODE_ENTRYPOINT: 'claude-vscode', ...env }),
    });
    createInterface(this.process.stdout).on('line', (line) => this.messages.push(JSON.parse(line)));
    this.process.stderr.on('data', (chunk) => {
      this.stderr += chunk;
    });
  }

  get sessionId(): string | undefined {
    return this.messages.findLast((message) => message.session_id)?.session_id;
  }

  transcript() {
    return until('the transcript', () => this.sessionId && findTranscript(this.config, this.sessionId));
  }

  /** Sends text, a slash command or content blocks, without waiting. */
  send(content: string | object[]) {
    const { origin } = this;
    this.write({ type: 'user', message: { role: 'user', content }, parent_tool_use_id: null, origin });
  }

  /** As the panel's pickers do: the choice is saved as the user's default, and then applied to this client. */
  choose(settings: { model: string } | { effortLevel: string }) {
    const path = join(this.config, 'settings.json');
    const saved = existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {};
    writeWithFolders(path, JSON.stringify({ ...saved, ...settings }, null, 2));
    return this.control({ subtype: 'apply_flag_settings', settings });
  }

  /** Sends, and returns the `result` message that ends the turn. */
  prompt(content: string | object[]) {
    this.send(content);
    return this.result();
  }

  result() {
    return this.next('a result', (message) => message.type === 'result');
  }

  /** Sends a control request such as `{ subtype: 'set_model', model }`, and returns its response. */
  async control(request: { subtype: string; [field: string]: unknown }) {
    const id = randomUUID();
    this.write({ type: 'control_request', request_id: id, request });
    return (await this.next(`the answer to ${request.subtype}`, (m) => m.response?.request_id === id)).response;
  }

  /** Waits for the next permission request, which is also how a question to the user arrives. */
  async permissionRequest() {
    const { request, request_id } = await this.next(
      'a permission request',
      (m) => m.request?.subtype === 'can_use_tool',
    );
    const respond = (response: object) =>
      this.write({ type: 'control_response', response: { subtype: 'success', request_id, response } });
    const allow = (updatedInput = request.input) => respond({ behavior: 'allow', updatedInput });
    return {
      tool: request.tool_name as string,
      input: request.input,
      allow,
      deny: (message = 'The user declined.') => respond({ behavior: 'deny', message }),
      /** Picks an option of an `AskUserQuestion` by its label. */
      choose: (label: string) => allow({ ...request.input, answers: { [request.input.questions[0].question]: label } }),
    };
  }

  /** Waits for the first matching message that no earlier call has returned. */
  async next(what: string, matches: (message: Message) => boolean): Promise<Message> {
    const message = await until(what, () => {
      const found = this.messages.find((candidate) => !this.taken.has(candidate) && matches(candidate));
      if (!found && this.process.stdout.readableEnded)
        throw new Error(`The client ended before ${what}. ${this.stderr}`);
      return found;
    });
    this.taken.add(message);
    return message;
  }

  /** A clean exit, as when the panel is closed. */
  close() {
    return stop(this.process, () => this.process.stdin.end());
  }

  private write(message: object) {
    this.process.stdin.write(`${JSON.stringify(message)}\n`);
  }
}
