import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Scratch, writeWithFolders } from './scratch';

const CHANGES =
  /^(mkdir|rmdir|rename|unlink|symlink|link|truncate|chmod|fchmodat|chown|utime|creat)|O_WRONLY|O_RDWR|O_CREAT/;

/** Records a program's file and network system calls with strace, after planting credentials for it to find. */
export function traceIn(scratch: Scratch) {
  const log = join(scratch.root, 'system-calls.log');
  const secrets = [
    '.claude/.credentials.json',
    '.claude/sessions/1.0a1b.key',
    '.claude.json',
    '.config/anthropic/credentials/default.json',
  ];
  const planted = secrets.map((name) => writeWithFolders(join(scratch.home, name), '{"token": "made-up"}'));
  const calls = () =>
    readFileSync(log, 'utf8')
      .split('\n')
      .map((line) => line.replace(/^\d+\s+/, ''));
  return {
    /** Goes before a command. With `-D` the traced program, not strace, is the child that can be stopped. */
    prefix: ['strace', '-D', '-f', '--seccomp-bpf', '-qq', '-A', '-o', log, '-e', 'trace=%file,connect,sendto'],
    opened: (path: string) => calls().some((call) => call.startsWith('open') && call.includes(`"${path}"`)),
    /** Every call that reached for the network, opened a credential, or changed Claude Code's folder. */
    breaches: () =>
      calls().filter(
        (call) =>
          (/^(connect|sendto)/.test(call) && call.includes('AF_INET')) ||
          (call.startsWith('open') && planted.some((path) => call.includes(path))) ||
          (call.includes(`"${scratch.config}`) && CHANGES.test(call)),
      ),
  };
}
