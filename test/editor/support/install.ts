import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import envPaths from 'env-paths';

/** The code-server release to test on. 4.99.4 is VS Code 1.99, the oldest that the extension claims. */
const VERSION = process.env.CODE_SERVER_VERSION || '4.114.0';

export function findOnPath(...names: string[]) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

export function findChromium() {
  const onMac = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';
  const found = process.env.CHROMIUM || findOnPath('chromium', 'chromium-browser', 'google-chrome') || onMac;
  if (existsSync(found)) return found;
  throw new Error(
    'The editor tests need Chromium or Chrome. Install it (apt install chromium), or set CHROMIUM to its path.',
  );
}

/** The folder of VS Code's browser build, which is installed into the user's cache folder on first use. */
export function codeServerFolder() {
  if (process.env.CODE_SERVER_DIR) return process.env.CODE_SERVER_DIR;
  const { cache } = envPaths('context-gauge-tests', { suffix: '' });
  const installed = join(cache, `code-server-${VERSION}`);
  if (existsSync(installed)) return installed;

  const micromamba = process.env.MAMBA_EXE || findOnPath('micromamba');
  if (!micromamba) {
    throw new Error(
      "VS Code's browser build comes from conda-forge through micromamba, which is not on PATH. Install it: " +
        'https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html',
    );
  }
  console.log(`Installing code-server ${VERSION} from conda-forge into ${cache}`);
  mkdirSync(cache, { recursive: true });
  // A conda environment cannot be moved, so a link marks it complete. An interrupted install is then never used.
  const attempt = mkdtempSync(`${installed}-`);
  try {
    const create = ['create', '--yes', '--quiet', '--prefix', join(attempt, 'env'), '--override-channels'];
    execFileSync(micromamba, [...create, '--channel', 'conda-forge', `code-server=${VERSION}`], { stdio: 'inherit' });
    symlinkSync(join(attempt, 'env'), installed);
  } catch (error) {
    rmSync(attempt, { recursive: true, force: true });
    // Another run may have finished first.
    if (!existsSync(installed)) throw error;
  }
  return installed;
}
