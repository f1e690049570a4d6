import { execFile } from 'node:child_process';
import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { isOlder, MIN_CLIENT } from '../../core/version';
import { namesIn } from '../disk';
import { findFirst } from '../records';
import { runningClients } from '../running';

const VERSION_TIMEOUT_MS = 5000;

async function versionOnPath(): Promise<string | undefined> {
  const options = { timeout: VERSION_TIMEOUT_MS, cwd: homedir() };
  return (await promisify(execFile)('claude', ['--version'], options).catch(() => undefined))?.stdout;
}

function lastRecordedVersion(configFolder: string): string | undefined {
  const newestIn = (folder: string, suffix = '') =>
    namesIn(folder)
      .filter((name) => name.endsWith(suffix))
      .map((name) => join(folder, name))
      .map((path) => ({ path, at: statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
      .sort((a, b) => b.at - a.at)[0]?.path;
  const project = newestIn(join(configFolder, 'projects'));
  const transcript = project && newestIn(project, '.jsonl');
  return transcript && findFirst(transcript, ({ version }) => version);
}

const numbered = (texts: (string | undefined)[]): string[] =>
  texts.flatMap((text) => /^\d+\.\d+\.\d+/.exec(text?.trim() ?? '')?.[0] ?? []);

/**
 * The newest Claude Code that can be found, when even that is too old for the guard. `others` are versions that the
 * caller knows of. It is not `certain` when only a transcript tells, since the client may have been updated since.
 */
export async function findOldClient(
  configFolder: string,
  others: (string | undefined)[] = [],
): Promise<{ version: string; certain: boolean } | undefined> {
  const running = runningClients(configFolder).map(({ version }) => version);
  const present = numbered([...running, ...others, await versionOnPath()]);
  const [version] = [...present, ...numbered([lastRecordedVersion(configFolder)])].sort((a, b) =>
    isOlder(a, b) ? 1 : -1,
  );
  return version && isOlder(version, MIN_CLIENT) ? { version, certain: present.length > 0 } : undefined;
}
