import { type Dirent, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { MAX_FILES, type Problem } from '../../core/files/content';
import { Ignores } from './ignores';
import { type Input, problemOf } from './input';

export interface Found extends Input {
  /** Asked for by name, rather than found in a folder. */
  named: boolean;
  problem?: Problem;
}

/** Claude Code's login and its clients' keys, which a home folder holds. */
const isCredential = (folder: string, name: string): boolean =>
  /^\.(credentials|claude)\.json/.test(name) || (name.endsWith('.key') && basename(resolve(folder)) === 'sessions');

/** Links are not followed, as in git: so no loop, no file counted twice, and no way out of the folder. */
function* walk(folder: string, inherited: Ignores): Generator<Found> {
  let entries: Dirent[];
  try {
    entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch (error) {
    return yield { path: folder, named: false, problem: problemOf(error) };
  }
  const isRepository = entries.some(({ name }) => name === '.git');
  const ignores = inherited.withRulesOf(folder, isRepository);
  for (const entry of entries) {
    const { name } = entry;
    if (name === '.git' || isCredential(folder, name) || ignores.has(name, entry.isDirectory())) continue;
    const path = join(folder, name);
    if (entry.isDirectory()) yield* walk(path, ignores.inside(name));
    else
      yield { path, named: false, problem: entry.isFile() ? undefined : entry.isSymbolicLink() ? 'link' : 'special' };
  }
}

function expand(input: Input, maxFiles: number): Found[] {
  const itself = (problem?: Problem): Found[] => [{ ...input, named: true, problem }];
  if (input.data !== undefined) return itself();
  try {
    const stats = statSync(input.path);
    if (!stats.isDirectory()) return itself(stats.isFile() ? undefined : 'special');
    const found: Found[] = [];
    for (const entry of walk(input.path, Ignores.above(realpathSync(input.path)))) {
      if (entry.path === input.path) return itself(entry.problem);
      if (found.push(entry) > maxFiles) return itself('tooManyFiles');
    }
    return found;
  } catch (error) {
    return itself(problemOf(error));
  }
}

/** The inputs with each folder replaced by its files. A file that is reached twice is listed once. */
export function findInputs(inputs: Input[], maxFiles = MAX_FILES): Found[] {
  const found = new Map<unknown, Found>();
  for (const input of inputs) {
    for (const entry of expand(input, maxFiles - found.size)) {
      const key = entry.data === undefined ? resolve(entry.path) : input;
      if (!found.get(key)?.named) found.set(key, entry);
    }
  }
  return [...found.values()];
}
