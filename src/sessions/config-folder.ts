import { homedir } from 'node:os';
import { resolve } from 'node:path';

/** `setting` wins over `CLAUDE_CONFIG_DIR`, which wins over the default. */
export function configFolderOf(setting = ''): string {
  const folder = setting || process.env.CLAUDE_CONFIG_DIR || '~/.claude';
  return resolve(folder.replace(/^~(?=$|[\\/])/, homedir));
}
