import { execFileSync, execSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { ROOT } from '../../support/build';
import type { Env } from '../../support/scratch';
import { stop, until } from '../../support/wait';
import { codeServerFolder } from './install';

/** Where an editor keeps its settings and extensions, and the whole environment that it runs in. */
export interface Profile {
  folder: string;
  env: Env;
}

export type Server = Awaited<ReturnType<typeof startServer>>;

// In a user's environment these would change the address or the password, or hand over to a running editor.
const OVERRIDES_REMOVED = {
  PORT: undefined,
  CODE_SERVER_HOST: undefined,
  HASHED_PASSWORD: undefined,
  VSCODE_IPC_HOOK_CLI: undefined,
};

export const profileArgs = (folder: string) => [
  `--user-data-dir=${join(folder, 'data')}`,
  `--extensions-dir=${join(folder, 'extensions')}`,
];

export function packageExtension(folder: string) {
  const vsix = join(folder, 'context-gauge.vsix');
  execSync(`npm run package -- --out "${vsix}"`, { cwd: ROOT, encoding: 'utf8' });
  return vsix;
}

export function installExtension(profile: Profile, vsix: string) {
  const { node, args, env } = command(profile);
  execFileSync(node, [...args, '--force', '--install-extension', vsix], { env });
}

export function uninstallExtension(profile: Profile) {
  const { node, args, env } = command(profile);
  execFileSync(node, [...args, '--uninstall-extension', 'context-gauge.context-gauge'], { env });
}

/** Starts the browser build of VS Code on a loopback port. Whoever gets in has a shell, hence the password. */
export async function startServer(profile: Profile, extraArgs: string[] = [], runUnder: string[] = []) {
  const { node, args, env } = command(profile);
  const password = randomBytes(12).toString('hex');
  const listen = ['--bind-addr=127.0.0.1:0', '--auth=password', '--disable-proxy'];
  const [program, ...prefix] = [...runUnder, node];
  const child = spawn(
    program,
    [...prefix, ...args, ...listen, '--disable-telemetry', '--disable-update-check', ...extraArgs],
    {
      env: { ...env, PASSWORD: password },
    },
  );
  let log = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (chunk) => {
      log += chunk;
    });
  }
  const url = await until('code-server to listen', () => {
    if (child.exitCode !== null) throw new Error(`code-server did not start:\n${log}`);
    return log.match(/listening on (http:\/\/127\.0\.0\.1:\d+)\//)?.[1];
  }).catch(async (error) => {
    await stop(child);
    throw error;
  });
  return { url, password, process: child, log: () => log, close: () => stop(child) };
}

function command({ folder, env }: Profile) {
  const root = codeServerFolder();
  // Not bin/code-server, which splits its arguments at spaces.
  const entry = join(root, 'share/code-server/out/node/entry.js');
  return {
    node: join(root, 'bin/node'),
    args: [entry, `--config=${join(folder, 'config.yaml')}`, ...profileArgs(folder)],
    env: { ...env, ...OVERRIDES_REMOVED, EXTENSIONS_GALLERY: '{}' },
  };
}
