import { readFileSync } from 'node:fs';
import { attempt } from '../core/attempt';

const MAX_GENERATIONS = 32;
const LIST_PROCESSES =
  process.platform === 'win32'
    ? [
        'powershell',
        '-NoProfile',
        '-Command',
        "Get-CimInstance Win32_Process | ForEach-Object { '{0} {1} {2}' -f $_.ProcessId,$_.ParentProcessId,$_.CommandLine }",
      ]
    : ['ps', '-Aww', '-o', 'pid=,ppid=,args='];

const readProc = (pid: number, file: 'stat' | 'cmdline'): string =>
  attempt(() => readFileSync(`/proc/${pid}/${file}`, 'utf8')) ?? '';

/** On Linux. The fields follow the program's name, which can hold spaces and brackets. */
function statOf(pid: number): { state?: string; parent: number; startTime?: string } {
  const stat = readProc(pid, 'stat');
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return { state: fields[0], parent: Number(fields[1]), startTime: fields[19] };
}

/** `startTime`, where both sides know it, tells a client from a later process that was given its id. */
export function isRunning(pid: number, startTime?: string): boolean {
  if (!attempt(() => process.kill(pid, 0))) return false;
  const stat = statOf(pid);
  return stat.state !== 'Z' && (!startTime || !stat.startTime || stat.startTime === startTime);
}

type Lookup = (pid: number) => { parent: number; args: () => string[] } | undefined;

function processLookup(): Lookup {
  if (process.platform === 'linux')
    return (pid) => ({ parent: statOf(pid).parent, args: () => readProc(pid, 'cmdline').split('\0') });
  const [program = '', ...args] = LIST_PROCESSES;
  // Loaded only here, since it would add milliseconds to every start.
  const { execFileSync } = process.getBuiltinModule('node:child_process');
  const options = { encoding: 'utf8', timeout: 5000, maxBuffer: 2 ** 26, windowsHide: true } as const;
  return lookupIn(attempt(() => execFileSync(program, args, options)) ?? '');
}

/** A listing has a line for each process: its id, its parent's and its command line. */
export function lookupIn(listing: string): Lookup {
  const lines = new Map([...listing.matchAll(/^ *(\d+) +(\d+)(.*)/gm)].map((line) => [Number(line[1]), line]));
  return (pid) => {
    const [, , parent, command = ''] = lines.get(pid) ?? [];
    return parent ? { parent: Number(parent), args: () => command.replaceAll('"', '').split(' ') } : undefined;
  };
}

const OPTIONS = ['model', 'effort', 'autocompact', 'permission-mode'] as const;
export type ClientOptions = Partial<Record<(typeof OPTIONS)[number], string>>;

function optionIn(args: string[], name: string): string | undefined {
  const index = args.findLastIndex((arg) => arg === name || arg.startsWith(`${name}=`));
  return args[index] === name ? args[index + 1] : args[index]?.slice(name.length + 1);
}

/**
 * `lineage` is the process itself, its parent, and so on: a terminal's shell is among them when the client runs in it.
 * Of its command line, which can hold a prompt, only `OPTIONS` are kept.
 */
export function describeProcess(pid: number, find = processLookup()): { lineage: number[]; options: ClientOptions } {
  const lineage: number[] = [];
  for (let next = pid; next > 1 && lineage.length < MAX_GENERATIONS; next = find(next)?.parent ?? 0) lineage.push(next);
  const args = find(pid)?.args() ?? [];
  return { lineage, options: Object.fromEntries(OPTIONS.map((name) => [name, optionIn(args, `--${name}`)])) };
}
