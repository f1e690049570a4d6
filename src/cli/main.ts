import { version } from '../../package.json';
import { oneLine } from '../core/text';
import { type Command, print } from './command';

/** Each is loaded only when called. */
const COMMANDS: Record<string, { usage: string; summary: string; load: () => Promise<Command> }> = {
  status: {
    usage: '[FILE] [--now ISO] [--json]',
    summary:
      "The context now, the cache, and the price of each next action. Without FILE, this folder's active session.",
    load: () => import('./status'),
  },
  report: {
    usage: '[--by day|session|project|model|block] [--since DATE] [--until DATE] [--csv|--json]',
    summary: 'Tokens and cost of all conversations. Dates are local and inclusive, such as 2027-01-04.',
    load: () => import('./report'),
  },
  explain: {
    usage:
      '[FILE] [--compact-at TOKENS] [--clear-above TOKENS] [--keep N] [--cap-result CHARS] [--cap-response CHARS] [--json]',
    summary:
      'What fills the context, what each cache miss cost, and what would have saved money. Sizes may be like 200k.',
    load: () => import('./explain'),
  },
  estimate: {
    usage: '[FILE... or -] [--model ID] [--exact [--allow-billed]] [--json]',
    summary:
      'Tokens in files or folders, and the price to add them. --exact sends them to the API, with ANTHROPIC_API_KEY.',
    load: () => import('./estimate'),
  },
  backtest: {
    usage: 'PATH [--json]',
    summary: 'Checks the gauge against what the API counted, on a transcript or a folder of them.',
    load: () => import('./backtest'),
  },
  guard: {
    usage: 'install|uninstall|status [--json]',
    summary: 'Adds or removes the Claude Code plugin that holds a costly prompt or switch, and asks first.',
    load: () => import('./guard'),
  },
};

const helpFor = (names: string[]): string =>
  names.map((name) => `context-gauge ${name} ${COMMANDS[name]?.usage}\n    ${COMMANDS[name]?.summary}`).join('\n\n');

async function main([name = '', ...args]: string[]): Promise<void> {
  const names = Object.keys(COMMANDS);
  if (name === '--version') return print(version);
  if (['--help', '-h', 'help'].includes(name)) return print(helpFor(names));
  if (!names.includes(name)) {
    throw new Error(`${name ? `unknown command '${name}'` : 'no command given'}; use ${names.join(', ')} or --help`);
  }
  if (args.includes('--help') || args.includes('-h')) return print(helpFor([name]));
  return (await COMMANDS[name]?.load())?.run(args);
}

function fail(error: unknown): void {
  process.stderr.write(`context-gauge: ${oneLine(error instanceof Error ? error.message : String(error), 500)}\n`);
  process.exitCode = 2;
}

// A reader such as `head` closes the pipe when it has had enough.
process.stdout.on('error', (error: NodeJS.ErrnoException) => (error.code === 'EPIPE' ? process.exit(0) : fail(error)));
main(process.argv.slice(2)).catch(fail);
