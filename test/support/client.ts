import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { type Env, type Scratch, writeWithFolders } from './scratch';
import type { StandIn } from './stand-in';
import { untilText } from './wait';

export interface ClientOptions {
  /** Further command-line arguments, such as `['--model', 'claude-opus-5-6']`. */
  args?: string[];
  env?: Env;
  /** The scratch workspace unless given. */
  cwd?: string;
  /** Of a terminal. */
  size?: { columns: number; rows: number };
}

/** What every run of the real Claude Code needs: where to live, and whom to talk to. */
export interface Sandbox {
  scratch: Scratch;
  api: StandIn;
}

// Taken from the platform's package, because npm may skip the install script that links it into the main one.
export const CLIENT_BINARY = createRequire(import.meta.url).resolve(
  `@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude${process.platform === 'win32' ? '.exe' : ''}`,
);

export function clientEnv({ scratch, api }: Sandbox, extra: Env = {}): Env {
  return {
    ...scratch.env,
    ANTHROPIC_BASE_URL: api.url,
    ANTHROPIC_AUTH_TOKEN: 'made-up',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
    ...extra,
  };
}

/** Runs the client to its end, as in `claude plugin validate DIR`. Rejects when it fails. */
export function runClient(sandbox: Sandbox, { args = [], env, cwd = sandbox.scratch.workspace }: ClientOptions) {
  const run = promisify(execFile)(CLIENT_BINARY, args, { cwd, env: clientEnv(sandbox, env), maxBuffer: 2 ** 28 });
  run.child.stdin?.end();
  return run;
}

/** One headless prompt. Returns the client's JSON result (`session_id`, `total_cost_usd`, ...) and its transcript. */
export async function oneShot(sandbox: Sandbox, prompt: string, options: ClientOptions = {}) {
  const args = ['-p', prompt, '--output-format', 'json', '--allowedTools', 'Read,Bash', ...(options.args ?? [])];
  const result = JSON.parse((await runClient(sandbox, { ...options, args })).stdout);
  const config = options.env?.CLAUDE_CONFIG_DIR ?? sandbox.scratch.config;
  return { result, transcript: findTranscript(config, result.session_id) as string };
}

/** Answers the first-run questions ahead of time, so that an interactive client starts at its prompt. */
export function interactiveCommand({ scratch }: Sandbox, { args = [], env, cwd = scratch.workspace }: ClientOptions) {
  const path = join(env?.CLAUDE_CONFIG_DIR ?? scratch.home, '.claude.json');
  const state = existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {};
  const projects = { ...state.projects, [cwd]: { ...state.projects?.[cwd], hasTrustDialogAccepted: true } };
  writeWithFolders(path, JSON.stringify({ ...state, hasCompletedOnboarding: true, projects }));
  return [CLIENT_BINARY, '--permission-mode', 'default', ...args];
}

/** What an interactive client shows once it takes input. */
export const READY = /\? for shortcuts|-- INSERT --/;

/** Waits until typed text shows in the prompt box: an Enter that arrives together with it would count as pasted. */
export function untilDrafted(screen: () => string | Promise<string>, text: string) {
  const squeeze = (value: string) => value.replace(/\s/g, '');
  return untilText(async () => squeeze((await screen()).split(/─\s*\n\s*❯/).at(-1) ?? ''), squeeze(text).slice(-40));
}

/** The main transcript of a session, or without an id the one written last. */
export function findTranscript(config: string, sessionId?: string) {
  const list = (folder: string) => (existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : []);
  return list(join(config, 'projects'))
    .flatMap(list)
    .filter((path) => (sessionId ? basename(path) === `${sessionId}.jsonl` : path.endsWith('.jsonl')))
    .sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs)[0];
}

/** The complete lines of a transcript, parsed. */
export function readRecords(path: string) {
  const lines = readFileSync(path, 'utf8').split('\n').slice(0, -1);
  return lines.map((line) => JSON.parse(line));
}
