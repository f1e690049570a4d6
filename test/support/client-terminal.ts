import { execFileSync } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import {
  type ClientOptions,
  clientEnv,
  findTranscript,
  interactiveCommand,
  READY,
  type Sandbox,
  untilDrafted,
} from './client';
import type { Env } from './scratch';
import { isRunning, until, untilText } from './wait';

/** The real Claude Code in a terminal, on a tmux server of its own. */
export class TerminalClient {
  readonly pid: number;
  private readonly socket: string;
  private readonly env: Env;
  private readonly config: string;

  /** Starts the client. Wait for `ready()` before typing. */
  constructor(sandbox: Sandbox, options: ClientOptions = {}) {
    const { scratch } = sandbox;
    this.socket = join(mkdtempSync(join(scratch.root, 'tmux-')), 's');
    this.env = clientEnv(sandbox, options.env);
    this.config = this.env.CLAUDE_CONFIG_DIR ?? scratch.config;
    const { columns, rows } = options.size ?? { columns: 160, rows: 50 };
    const session = ['new-session', '-d', '-x', `${columns}`, '-y', `${rows}`, '-c', options.cwd ?? scratch.workspace];
    this.pid = Number(this.tmux([...session, '-P', '-F', '#{pane_pid}', ...interactiveCommand(sandbox, options)]));
  }

  async ready() {
    await this.waitFor(READY);
    return this;
  }

  screen() {
    return this.tmux(['capture-pane', '-p', '-J']);
  }

  /** Waits until the screen shows this, and returns the screen. */
  waitFor(expected: string | RegExp) {
    return untilText(() => this.screen(), expected);
  }

  type(text: string) {
    this.tmux(['send-keys', '-l', '--', text]);
  }

  /** Keys by their tmux names: `Enter`, `Escape`, `Down`, `C-c`. */
  press(...keys: string[]) {
    this.tmux(['send-keys', ...keys]);
  }

  /** A bracketed paste. The path of a PNG attaches that image. */
  paste(text: string) {
    this.tmux(['load-buffer', '-'], text);
    this.tmux(['paste-buffer', '-p', '-d']);
  }

  /** Types one line and presses Enter. */
  async submit(line: string) {
    this.type(line);
    await untilDrafted(() => this.screen(), line);
    this.press('Enter');
  }

  /** The transcript written last in this client's config folder. */
  transcript() {
    return until('the transcript', () => findTranscript(this.config));
  }

  async close() {
    if (!isRunning(this.pid)) return;
    process.kill(this.pid);
    await until('the client to end', () => !isRunning(this.pid), 10_000).catch(() => process.kill(this.pid, 'SIGKILL'));
  }

  private tmux(args: string[], input?: string) {
    const server = ['-u', '-f', '/dev/null', '-S', this.socket];
    return execFileSync('tmux', [...server, ...args], { env: this.env, input, encoding: 'utf8' });
  }
}
