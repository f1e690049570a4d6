import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { projectNameOf } from '../../../src/sessions/workspace';
import { CLI } from '../../support/build';
import { writeWithFolders } from '../../support/scratch';
import { image, Transcript } from '../../support/transcript';

/** Runs the built command in the scratch workspace. It does not block, so a stand-in in this process can answer. */
export function estimate(scratch, args, { env = {}, input = [] } = {}) {
  return new Promise((resolve) => {
    const options = { cwd: scratch.workspace, env: { ...scratch.env, ...env } };
    const child = execFile(process.execPath, [CLI, 'estimate', ...args], options, (error, stdout, stderr) => {
      const rows = stdout.startsWith('[') ? JSON.parse(stdout) : undefined;
      resolve({ code: error?.code ?? 0, stdout, stderr, rows });
    });
    // The command may stop reading first.
    Readable.from(input).pipe(child.stdin.on('error', () => {}));
  });
}

/** A conversation in the scratch workspace whose one-hour cache is warm. */
export function startConversation(scratch, { model = 'claude-opus-5-6', tokens = 50_000, images = 0 } = {}) {
  const cwd = scratch.workspace;
  const transcript = new Transcript({ cwd, model, now: Date.now() });
  for (let index = 0; index < images; index++) {
    transcript.prompt([image(200, 200, 20_000)]).reply('Seen.', { write: 20_000 + 100 * index, output: 5 });
  }
  transcript.prompt('Hello').reply('Hi.', { write: tokens, output: 5 });
  writeWithFolders(
    join(scratch.config, 'projects', projectNameOf(cwd), `${transcript.sessionId}.jsonl`),
    String(transcript),
  );
}
