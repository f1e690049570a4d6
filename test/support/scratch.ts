import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

export type Env = Record<string, string>;
export type Scratch = ReturnType<typeof createScratch>;

// Programs cannot be found or started without these, and they hold nothing private.
const INHERITED = ['PATH', 'PATHEXT', 'SystemRoot', 'ComSpec', 'ProgramFiles'];
const REMOVAL_ATTEMPTS = 10;

/** A throwaway home, temporary folder and workspace, and an environment that knows only those. */
export function createScratch({ workspaceName = 'project' } = {}) {
  // The real path, because Claude Code names a project after it. Short, because socket paths are limited.
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), 'cg-')));
  const folder = (name: string) => {
    mkdirSync(join(root, name), { recursive: true });
    return join(root, name);
  };
  const [home, tmp, workspace] = [folder('home'), folder('tmp'), folder(workspaceName)];
  const env: Env = {
    ...Object.fromEntries(INHERITED.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : []))),
    HOME: home,
    USERPROFILE: home,
    TMPDIR: tmp,
    // The client's Bash tool goes by this one alone.
    CLAUDE_CODE_TMPDIR: tmp,
    TMP: tmp,
    TEMP: tmp,
    XDG_RUNTIME_DIR: tmp,
    TERM: 'xterm-256color',
    LANG: 'C.UTF-8',
  };
  return {
    root,
    home,
    tmp,
    workspace,
    /** Claude Code's config folder. It does not exist until something writes there. */
    config: join(home, '.claude'),
    env,
    /** Makes another folder beside the workspace. */
    folder,
    /** Writes a file in the workspace and returns its full path. */
    write: (name: string, content: string | Uint8Array) => writeWithFolders(join(workspace, name), content),
    dispose: () => removeScratch(root),
  };
}

/** An extension host outlives its server by a moment and can still write, which `maxRetries` does not look for again. */
function removeScratch(root: string) {
  for (let attempt = 0; attempt < REMOVAL_ATTEMPTS; attempt++) {
    try {
      rmSync(root, { recursive: true, force: true, maxRetries: 2 });
      return;
    } catch {}
  }
  console.warn(`${root} is still in use, and was left behind.`);
}

export function writeWithFolders(path: string, content: string | Uint8Array) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}
