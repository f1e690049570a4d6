import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, relative, resolve, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { attempt } from '../../core/attempt';
import { readBytes, withFile } from '../disk';

const MAX_RULES_BYTES = 2 ** 20;
const OPTIONS = { ignoreCase: process.platform !== 'linux', allowRelativePaths: true };

/** One file's rules, and the way from that file's folder down to the folder being listed. */
interface Layer {
  rules: Ignore;
  prefix: string;
}

function layersIn(file: string): Layer[] {
  const read = () =>
    withFile(file, (descriptor, { size }) => readBytes(descriptor, 0, Math.min(size, MAX_RULES_BYTES)));
  const rules = attempt(() => ignore(OPTIONS).add(new TextDecoder().decode(read())));
  return rules ? [{ rules, prefix: '' }] : [];
}

/** Git is asked only where its settings are, which runs nothing of the repository's. It may not be installed. */
function askGit(repository: string, ...args: string[]): string | undefined {
  const options = { encoding: 'utf8', stdio: 'pipe', timeout: 5000, windowsHide: true } as const;
  // Not started in the repository, because Windows would look for the program there first.
  return attempt(() => execFileSync('git', ['-C', repository, ...args], { ...options, cwd: homedir() }).trim());
}

function repositoryLayers(root: string): Layer[] {
  const usual = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git', 'ignore');
  const personal = askGit(root, 'config', '--path', 'core.excludesFile') ?? usual;
  const local = askGit(root, 'rev-parse', '--git-path', 'info/exclude') ?? '.git/info/exclude';
  return [personal, local].flatMap((file) => layersIn(resolve(root, file)));
}

/** Git's ignore rules as they stand in one folder, weakest first. */
export class Ignores {
  private constructor(private readonly layers: Layer[]) {}

  /** What a folder inherits from the repository around it. One that is itself ignored was asked for: it gets none. */
  static above(folder: string): Ignores {
    const none = new Ignores([]);
    let root = folder;
    while (!existsSync(join(root, '.git'))) {
      if (root === dirname(root)) return none;
      root = dirname(root);
    }
    let [ignores, at] = [none, root];
    for (const name of relative(root, folder).split(sep).filter(Boolean)) {
      ignores = ignores.withRulesOf(at, at === root);
      if (ignores.has(name, true)) return none;
      [ignores, at] = [ignores.inside(name), join(at, name)];
    }
    return ignores;
  }

  /** A repository inside another takes no rules from it. */
  withRulesOf(folder: string, isRepository: boolean): Ignores {
    const inherited = isRepository ? repositoryLayers(folder) : this.layers;
    return new Ignores([...inherited, ...layersIn(join(folder, '.gitignore'))]);
  }

  inside(name: string): Ignores {
    return new Ignores(
      this.layers.map(({ rules, prefix }) => {
        const path = `${prefix}${name}/`;
        // A deeper file took the folder back in, so this one's verdict on it must not carry over to what it holds.
        const takenBack = `!/${path.replace(/[\\*?[\]]/g, '\\$&')}`;
        return { rules: rules.ignores(path) ? ignore(OPTIONS).add(rules).add(takenBack) : rules, prefix: path };
      }),
    );
  }

  has(name: string, isFolder: boolean): boolean {
    for (const { rules, prefix } of this.layers.toReversed()) {
      const { ignored, unignored } = rules.test(prefix + name + (isFolder ? '/' : ''));
      if (ignored || unignored) return ignored;
    }
    return false;
  }
}
