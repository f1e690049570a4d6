import { join } from 'node:path';
import { runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { ROOT } from '../../support/build';
import type { Env, Scratch } from '../../support/scratch';
import { profileArgs } from '../support/server';

interface SuiteOptions {
  extension: string;
  /** Unless given, test-electron downloads desktop VS Code. */
  executable?: string;
  env?: Partial<Env>;
}

/** Runs `suite.ts` through test-electron. Resolves to 0, or rejects when the suite fails. */
export async function runSuite(scratch: Scratch, { extension, executable, env }: SuiteOptions) {
  const outfile = join(scratch.root, 'suite.js');
  const entryPoints = [join(ROOT, 'test/editor/host/suite.ts')];
  await build({ entryPoints, outfile, bundle: true, platform: 'node', external: ['vscode'] });
  // test-electron adds this process's environment to the editor's, so each variable has to be taken out again.
  const nothing = Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined]));
  return runTests({
    vscodeExecutablePath: executable,
    extensionDevelopmentPath: extension,
    extensionTestsPath: outfile,
    extensionTestsEnv: { ...nothing, ...scratch.env, VSCODE_CLI: '1', ...env },
    launchArgs: [scratch.workspace, ...profileArgs(scratch.folder('editor'))],
    cachePath: join(ROOT, 'test/.output/desktop'),
  });
}
