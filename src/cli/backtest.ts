import { join } from 'node:path';
import { Backtest } from '../core/backtest';
import { agentIdOf, namesIn } from '../sessions/files';
import { Tail } from '../sessions/tail';
import { loadModels, print } from './command';

export function run([folder = '']: string[]): void {
  const models = loadModels();
  for (const name of namesIn(folder, true).filter((name) => name.endsWith('.jsonl'))) {
    const backtest = new Backtest(models, { role: agentIdOf(name) ? 'root' : 'main' });
    new Tail(join(folder, name), (record, line) => {
      const row = record && backtest.add(record, line);
      if (row) print(JSON.stringify(row));
    }).readToEnd();
  }
}
