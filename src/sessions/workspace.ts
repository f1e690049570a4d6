import { readFileSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { attempt } from '../core/attempt';
import { namesIn } from './disk';

/** Past this length the client cuts a project folder's name and adds a hash. */
export const MAX_NAME_LENGTH = 200;

export const projectNameOf = (cwd: string): string => cwd.replace(/[^a-zA-Z0-9]/g, '-');

/** VS Code and the client spell one Windows path in different case, and macOS can hand out decomposed Hangul. */
function comparable(path: string): string {
  const isWindows = /^([a-z]:|\\\\)/i.test(path);
  return `${(isWindows ? path.replaceAll('\\', '/').toLowerCase() : path).normalize().replace(/\/+$/, '')}/`;
}

/** Git lists a checkout's linked worktrees, each with the path of its `.git` file. */
function worktreesOf(folder: string): string[] {
  const list = join(folder, '.git', 'worktrees');
  return namesIn(list).flatMap(
    (name) =>
      attempt(() => dirname(resolve(list, name, readFileSync(join(list, name, 'gitdir'), 'utf8').trim()))) ?? [],
  );
}

/** The folders whose conversations belong to a window: its roots, all below them, and their worktrees. */
export class Workspace {
  private readonly roots: string[];
  private readonly names: string[];

  constructor(folders: string[]) {
    const paths = folders.flatMap((folder) => [
      folder,
      attempt(() => realpathSync(folder)) ?? folder,
      ...worktreesOf(folder),
    ]);
    this.roots = paths.map(comparable);
    this.names = paths
      .flatMap((path) => [path.normalize('NFC'), path.normalize('NFD')])
      .map((path) =>
        projectNameOf(path.replace(/[\\/]+$/, ''))
          .slice(0, MAX_NAME_LENGTH)
          .toLowerCase(),
      );
  }

  contains(cwd: string): boolean {
    const path = comparable(cwd);
    return this.roots.some((root) => path.startsWith(root));
  }

  /** Names collide, so a match must be confirmed by a transcript's `cwd`. */
  mayOwn(projectName: string): boolean {
    const name = `${projectName.toLowerCase()}-`;
    return this.names.some((own) => name.startsWith(own.length < MAX_NAME_LENGTH ? `${own}-` : own));
  }
}
