import { spawnSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { Conversation } from '../../src/core/conversation/conversation';
import { ModelTable } from '../../src/core/pricing/models';
import { statusOf } from '../../src/core/status';
import { parseLine } from '../../src/core/transcript/parse';
import { projectNameOf } from '../../src/sessions/workspace';
import { CLI } from './build';
import { writeWithFolders } from './scratch';
import { Transcript, type TranscriptOptions } from './transcript';

export const models = new ModelTable();

/** Feeds a built transcript to the core. */
export function conversationOf(transcript, options = {}) {
  const conversation = new Conversation({ models, ...options });
  for (const [index, line] of transcript.lines().entries()) conversation.add(parseLine(line), index + 1);
  return conversation;
}

/** What the gauge says of a built transcript, at the builder's own clock unless `now` is given. */
export function statusFor(transcript, { client = {}, now = transcript.now, overrides = {} } = {}) {
  const table = new ModelTable(overrides);
  return statusOf(conversationOf(transcript, { models: table }).snapshot(), client, { now, models: table });
}

/** A transcript that lives where Claude Code would put it. `save` appends what was added since the last call. */
export class SavedTranscript extends Transcript {
  readonly path: string;
  private saved = false;

  constructor(config, options: TranscriptOptions & { project?: string } = {}) {
    super({ now: Date.now(), ...options });
    this.path = join(config, 'projects', options.project ?? projectNameOf(this.cwd), `${this.sessionId}.jsonl`);
  }

  save() {
    if (this.saved) appendFileSync(this.path, this.drain());
    else writeWithFolders(this.path, this.drain());
    this.saved = true;
    return this;
  }

  /** One prompt and its answer, which leaves the context at exactly `tokens`. */
  turn(tokens) {
    return this.prompt('Go on').reply('Done.', { write: tokens - 10, output: 10 });
  }
}

/** Runs the built command line in a scratch home. */
export function runCli(scratch, args, { env = {}, nodeArgs = [], ...options } = {}) {
  const settings = {
    cwd: scratch.workspace,
    env: { ...scratch.env, ...env },
    encoding: 'utf8' as const,
    maxBuffer: 2 ** 28,
    ...options,
  };
  const { status, stdout, stderr } = spawnSync(process.execPath, [...nodeArgs, CLI, ...args], settings);
  return { status, stdout, stderr, json: () => JSON.parse(stdout) };
}
