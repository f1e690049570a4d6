import { spawnSync } from 'node:child_process';
import { appendFileSync, readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { projectNameOf } from '../../src/sessions/workspace';
import { CLI, setup } from '../../test/support/build';
import { objectStream, PDF_TRAILER, pageTree, pdfOf, pdfStream } from '../../test/support/pdf';
import { createScratch, writeWithFolders } from '../../test/support/scratch';
import { MB, transcriptInput } from './inputs';
import { alternate, type BenchRow, formatTime, printRows } from './timer';

const SIZES = { small: 0.01, usual: 1, 'ten times usual': 10 };
const CODE =
  'export function total(items: Item[]): number {\n  // 합계: the sum of all prices.\n  return items.reduce((sum, item) => sum + item.price, 0);\n}\n\n';

const code = (bytes: number) => CODE.repeat(Math.ceil(bytes / Buffer.byteLength(CODE)));

/** The whole command, at first with no conversation, beside Node starting and doing nothing. */
export async function run(): Promise<BenchRow[]> {
  const scratch = createScratch();
  const node = (status: number, ...args: string[]) => ({
    run() {
      const ended = spawnSync(process.execPath, args, { cwd: scratch.workspace, env: scratch.env, stdio: 'ignore' });
      if (ended.status !== status) throw new Error(`${args.join(' ')} exited with ${ended.status}`);
    },
  });
  const estimate = (path: string, status = 0) => node(status, CLI, 'estimate', path, '--json');

  /** Each writes its input at a scale, and says what that is. */
  const kinds: Record<string, (path: string, scale: number) => string> = {
    text(path, scale) {
      scratch.write(path, code(5e6 * scale));
      return `${5 * scale} MB of text`;
    },
    folder(path, scale) {
      scratch.write(`${path}/.gitignore`, 'node_modules/\n*.log\n/dist\n');
      for (let index = 0; index < 1000 * scale; index++) scratch.write(`${path}/${index >> 4}/${index}.ts`, code(5000));
      return `${1000 * scale} files of 5 kB`;
    },
    pdf(path, scale) {
      const content = pdfStream(4, '', Buffer.alloc(2e6 * scale, 0x99));
      scratch.write(path, pdfOf(objectStream(3, pageTree(100 * scale)), content, PDF_TRAILER));
      return `a ${100 * scale}-page PDF of ${2 * scale} MB`;
    },
  };

  const rows: BenchRow[] = [];
  try {
    for (const [kind, write] of Object.entries(kinds)) {
      const inputs = Object.entries(SIZES).map(([size, scale]) => ({
        size,
        what: write(`${kind}-${scale}`, scale),
        contender: estimate(`${kind}-${scale}`),
      }));
      const contenders = Object.fromEntries(inputs.map(({ size, contender }) => [size, contender]));
      const times = await alternate<string>({ ...contenders, node: node(0, '-e', '') }, 5);
      for (const { size, what } of inputs) {
        const growth = times[size] / times.usual;
        const scaling = {
          reference: `${growth.toFixed(1)} times usual`,
          target: '10 times or less',
          met: growth <= 10,
        };
        const against = size === 'ten times usual' ? scaling : { reference: `Node alone: ${formatTime(times.node)}` };
        rows.push({ work: `\`estimate\`, ${what}`, measured: formatTime(times[size]), ...against });
      }
    }
    const conversation = join(scratch.config, 'projects', projectNameOf(scratch.workspace), 'long.jsonl');
    const opening = `${JSON.stringify({ type: 'system', cwd: scratch.workspace })}\n`;
    writeWithFolders(conversation, opening);
    appendFileSync(conversation, readFileSync(transcriptInput({ bytes: 100 * MB }).path));
    const { priced, status } = await alternate(
      { priced: estimate('text-0.01'), status: node(0, CLI, 'status', '--json') },
      5,
    );
    rows.push({
      work: '`estimate`, priced for a 100 MB conversation',
      measured: formatTime(priced),
      reference: `\`status\`: ${formatTime(status)}`,
    });

    truncateSync(scratch.write('huge', 'text'), 2 ** 30);
    const { refusal } = await alternate({ refusal: estimate('huge', 2) }, 5);
    return [...rows, { work: '`estimate`, refusing 1 GB beside that conversation', measured: formatTime(refusal) }];
  } finally {
    scratch.dispose();
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  setup();
  run().then(printRows);
}
