import { readFileSync } from 'node:fs';

const MAX_GENERATIONS = 32;
const LIST_PROCESSES =
  process.platform === 'win32'
    ? [
        'powershell',
        '-NoProfile',
        '-Command',
        'Get-CimInstance Win32_Process | Format-Table -HideTableHeaders ProcessId,ParentProcessId',
      ]
    : ['ps', '-A', '-o', 'pid=,ppid='];

function readProc(pid: number, file: 'stat' | 'cmdline'): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

/** On Linux. The fields follow the program's name, which can hold spaces and brackets. */
function statOf(pid: number): { state?: string; parent: number; startTime?: string } {
  const stat = readProc(pid, 'stat');
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return { state: fields[0], parent: Number(fields[1]), startTime: fields[19] };
}

/** `startTime`, where both sides know it, tells a client from a later process that was given its id. */
export function isRunning(pid: number, startTime?: string): boolean {
  try {
    process.kill(pid, 0);
  } catch {
    return false;
  }
  const stat = statOf(pid);
  return stat.state !== 'Z' && (!startTime || !stat.startTime || stat.startTime === startTime);
}

function parentLookup(): (pid: number) => number | undefined {
  if (process.platform === 'linux') return (pid) => statOf(pid).parent;
  const [program = '', ...args] = LIST_PROCESSES;
  // Loaded only here, since it would add milliseconds to every start.
  const { execFileSync } = process.getBuiltinModule('node:child_process');
  try {
    const listing = execFileSync(program, args, { encoding: 'utf8', timeout: 5000, windowsHide: true });
    const parents = new Map(
      [...listing.matchAll(/(\d+) +(\d+)/g)].map(([, pid, parent]) => [Number(pid), Number(parent)]),
    );
    return (pid) => parents.get(pid);
  } catch {
    return () => undefined;
  }
}

/** The process itself, its parent, and so on. A terminal's shell is among them when the client runs in it. */
export function lineageOf(pid: number): number[] {
  const parentOf = parentLookup();
  const lineage: number[] = [];
  for (
    let next: number | undefined = pid;
    next && next > 1 && lineage.length < MAX_GENERATIONS;
    next = parentOf(next)
  ) {
    lineage.push(next);
  }
  return lineage;
}

/** The value of a command line option. Known on Linux only. */
export function optionOf(pid: number, name: string): string | undefined {
  const args = readProc(pid, 'cmdline').split('\0');
  const index = args.findIndex((arg) => arg === name || arg.startsWith(`${name}=`));
  return args[index] === name ? args[index + 1] : args[index]?.slice(name.length + 1);
}
