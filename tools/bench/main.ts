// npm run bench -- [--only editor,guard] [CONFIG_FOLDER]
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { setup } from '../../test/support/build';
import { run as accuracy } from './accuracy';
import { run as advice } from './advice';
import { run as analysis } from './analysis';
import { run as commandLine } from './command-line';
import { run as dashboard } from './dashboard';
import { run as editor } from './editor';
import { run as estimate } from './estimate';
import { run as guard } from './guard';
import { printRows } from './timer';

const SUITES = { 'command-line': commandLine, estimate, editor, dashboard, guard, accuracy, analysis, advice };

async function main() {
  const { values, positionals } = parseArgs({ options: { only: { type: 'string' } }, allowPositionals: true });
  const names = values.only?.split(',') ?? Object.keys(SUITES);
  if (names.some((name) => !Object.hasOwn(SUITES, name)))
    throw new Error(`--only takes ${Object.keys(SUITES).join(', ')}`);
  setup();
  console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}`);
  for (const name of names) {
    console.log(`\n## ${name}\n`);
    printRows(await SUITES[name](positionals[0]));
  }
}

main().catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
