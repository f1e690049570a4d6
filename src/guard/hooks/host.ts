import type { Client } from './client';

/** The client's runtime has this; TypeScript's library for our target does not yet. */
export const bytesOf = (base64: string): Uint8Array =>
  (Uint8Array as unknown as { fromBase64(text: string): Uint8Array }).fromBase64(base64);

/**
 * Everything that the guard does outside itself. Claude Code loads a module only when each use of `$` is spelled out
 * in a top-level function, so they all stand here.
 */
export function hostOf($: Client) {
  return {
    root: $.plugin.root,
    after: (milliseconds: number, run: () => void) => $.clock.after(milliseconds, run),
    every: (milliseconds: number, run: () => void) => $.clock.every(milliseconds, run),
    entrypoint: () => $.env.get('CLAUDE_CODE_ENTRYPOINT'),
    panelSettings: () => $.settings.read({ source: 'flag' }),
    run: (command: string, args?: string) => $.command.run({ command, args }),
    idleLimit: () => $.env.get('CLAUDE_AFK_TIMEOUT_MS'),
    setIdleLimit: (milliseconds: string | undefined) => $.env.set('CLAUDE_AFK_TIMEOUT_MS', milliseconds),
    ask: (question: string, options: string[], header: string) => $.ui.ask(question, { options, header }),
    notice: (text: string) => $.ui.log(text),
    debug: (error: unknown) => $.ui.log(String(error), { to: 'debug' }),
    promptBox: () => $.prompt.read(),
    addToPromptBox: (text: string) => $.prompt.fill({ text, mode: 'append' }),
    media: (id: string, offset: number) => $.prompt.media({ id, offset }),
    sessionId: () => $.session.id(),
    model: () => $.session.model(),
    version: () => $.session.version(),
    info: () => $.session.info(),
    usage: () => $.session.usage(),
    // `summary` is worked out locally. The full breakdown would send requests.
    usageByCategory: () => $.session.usage({ breakdown: 'summary' }),
    read: (path: string) => $.fs.read(path),
    readBytes: async (path: string, range: { offset: number; length: number }) =>
      bytesOf((await $.fs.read(path, { as: 'bytes', ...range })).base64),
    readBase64: async (path: string, length: number) =>
      (await $.fs.read(path, { as: 'bytes', offset: 0, length })).base64,
    write: (path: string, data: string | { base64: string }) => $.fs.write(path, data),
    rename: (from: string, to: string) => $.fs.rename(from, to),
    remove: (path: string) => $.fs.remove(path),
    exists: (path: string) => $.fs.exists(path),
    stat: (path: string) => $.fs.stat(path),
    list: (path: string) => $.fs.list(path),
  };
}

export type Host = ReturnType<typeof hostOf>;

/** For anything that a hook waits for, other than the user. Well within the ten seconds that the client gives a hook. */
export const DEADLINE_MS = 4000;

export const sleep = (host: Host, milliseconds: number): Promise<void> =>
  new Promise((resolve) => void host.after(milliseconds, resolve));

/** Gives nothing for work that fails or takes longer than `milliseconds`. That is how the guard fails open. */
export function within<T>(host: Host, milliseconds: number, work: () => Promise<T>): Promise<T | undefined> {
  return new Promise((resolve) => {
    const result = work();
    const timer = host.after(milliseconds, () => resolve(undefined));
    result
      .then(resolve, (error) => {
        resolve(undefined);
        host.debug(error);
      })
      .finally(() => timer.cancel());
  });
}
