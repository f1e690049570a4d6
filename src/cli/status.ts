import { parseArgs } from 'node:util';
import { statusOf } from '../core/status';
import { readConversation } from '../sessions/reader';
import { loadModels, printJson } from './command';

export function run(args: string[]): void {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { now: { type: 'string' }, json: { type: 'boolean' } },
  });
  const models = loadModels();
  const now = values.now ? Date.parse(values.now) : Date.now();
  printJson(statusOf(readConversation(positionals[0] ?? '', { models }).snapshot(), {}, { now, models }));
}
