// `npm start [-- FOLDER] [-- --demo]`: opens VS Code with the extension, on the user's conversations or on a demo.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream, existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';
import { findOnPath } from '../../test/editor/support/install';
import { QUIET_SETTINGS, writeUserSettings } from '../../test/editor/support/profile';
import { installExtension, packageExtension, profileArgs, startServer } from '../../test/editor/support/server';
import { setup as build, ROOT } from '../../test/support/build';
import { findTranscript } from '../../test/support/client';
import { createScratch, type Env } from '../../test/support/scratch';
import { writeDemo } from './demo';
import { play } from './player';

const scratch = createScratch();
const profileFolder = scratch.folder('editor');
const interrupted = Promise.race(
  ['SIGINT', 'SIGTERM', 'SIGHUP'].map((signal) => new Promise((end) => process.on(signal, end))),
);
let stopDemo: (() => void) | undefined;

try {
  const { values, positionals } = parseArgs({ options: { demo: { type: 'boolean' } }, allowPositionals: true });
  const newest = values.demo ? undefined : findTranscript(process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'));
  const asked = positionals[0] && resolve(process.env.INIT_CWD ?? '.', positionals[0]);
  if (asked && !existsSync(asked)) throw new Error(`There is no folder ${asked}`);
  const { folder, env } = newest ? { folder: asked || (await folderOf(newest)), env: process.env as Env } : startDemo();
  writeUserSettings(profileFolder, QUIET_SETTINGS);
  const code = findOnPath(process.platform === 'win32' ? 'code.cmd' : 'code');
  await (code ? openDesktop(code, folder, env) : openInBrowser(folder, env));
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
} finally {
  stopDemo?.();
  scratch.dispose();
}

/** Where a conversation took place, so that the gauge has something to show. */
async function folderOf(transcript: string) {
  for await (const line of createInterface(createReadStream(transcript))) {
    const cwd = line.match(/"cwd":("(?:[^"\\]|\\.)*")/)?.[1];
    if (cwd) return existsSync(JSON.parse(cwd)) ? (JSON.parse(cwd) as string) : ROOT;
  }
  return ROOT;
}

function startDemo() {
  console.log('Playing a generated DEMO: none of its conversations or costs are real.');
  const demo = writeDemo(scratch);
  stopDemo = play(demo);
  // Its own cache folder too, so that the demo never enters the user's history index.
  const env = { ...process.env, CLAUDE_CONFIG_DIR: demo.config, XDG_CACHE_HOME: scratch.folder('cache') } as Env;
  return { folder: demo.workspace, env };
}

async function openDesktop(code: string, folder: string, env: Env) {
  build();
  // A VS Code that is already running would not take the demo's environment, and a new profile starts another.
  const demoArgs = stopDemo ? [...profileArgs(profileFolder), '--disable-workspace-trust', '--wait'] : [];
  const words = [code, '--new-window', `--extensionDevelopmentPath=${ROOT}`, ...demoArgs, folder];
  const shell = process.platform === 'win32';
  const [command, ...args] = shell ? words.map((word) => `"${word}"`) : words;
  console.log(`Opening ${folder} in VS Code.`);
  const child = spawn(command, args, { env, shell, stdio: 'inherit' });
  await Promise.race([once(child, 'exit'), interrupted]);
  child.kill();
  process.exitCode = child.exitCode ?? 0;
}

async function openInBrowser(folder: string, env: Env) {
  const profile = { folder: profileFolder, env };
  installExtension(profile, packageExtension(profileFolder));
  const server = await startServer(profile, stopDemo ? ['--disable-workspace-trust'] : []);
  console.log(
    `\nOpen      ${server.url}/?${new URLSearchParams({ folder })}\nPassword  ${server.password}\n\nCtrl+C stops it.`,
  );
  await Promise.race([once(server.process, 'exit'), interrupted]);
  await server.close();
}
