import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';

/** Generous, because a wait ends as soon as its condition holds and test machines are often busy. */
export const PATIENCE_MS = Number(process.env.PATIENCE_MS) || 60_000;

/** Polls until `probe` returns something truthy, and returns that. */
export async function until<T>(what: string | (() => string), probe: () => T | Promise<T>, timeoutMs = PATIENCE_MS) {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const value = await probe();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${typeof what === 'string' ? what : what()}`);
    await sleep(50);
  }
}

/** Polls until the text that `read` returns holds `expected`, and returns the text. A time-out shows the last one. */
export function untilText(read: () => string | Promise<string>, expected: string | RegExp, timeoutMs = PATIENCE_MS) {
  let text = '';
  const probe = async () => {
    text = await read();
    return (typeof expected === 'string' ? text.includes(expected) : expected.test(text)) && text;
  };
  return until(() => `${expected} in:\n${text}`, probe, timeoutMs) as Promise<string>;
}

/** Asks a child process to end, and insists if it has not within a few seconds. */
export async function stop(child: ChildProcess, ask: () => unknown = () => child.kill()) {
  if (child.exitCode !== null || child.signalCode !== null) return;
  const insist = setTimeout(() => child.kill('SIGKILL'), 10_000);
  const exited = once(child, 'exit');
  ask();
  await exited;
  clearTimeout(insist);
}

export function isRunning(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
