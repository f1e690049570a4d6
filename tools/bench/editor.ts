import { copyFileSync, existsSync, readdirSync, readFileSync, renameSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setup as installOnce } from '../../test/editor/support/global-setup';
import { launchEditor } from '../../test/editor/support/launch';
import { ROOT } from '../../test/support/build';
import { SavedTranscript } from '../../test/support/gauge';
import { createScratch, writeWithFolders } from '../../test/support/scratch';
import { until } from '../../test/support/wait';
import type { Kind } from './conversation';
import { MB, transcriptInput } from './inputs';
import { type BenchRow, formatTime, median, printRows } from './timer';

const APPENDS = 15;

function installProbe() {
  const extensions = join(process.env.CONTEXT_GAUGE_PROFILE ?? '', 'extensions');
  const installed = readdirSync(extensions).find((name) => name.startsWith('context-gauge'));
  if (!installed) throw new Error(`The extension is not installed in ${extensions}`);
  const dist = join(extensions, installed, 'dist');
  renameSync(join(dist, 'extension.js'), join(dist, 'real-extension.js'));
  copyFileSync(join(ROOT, 'tools/bench/host-probe.cjs'), join(dist, 'extension.js'));
}

/** One start of the real editor on a transcript of this size, beside `others` older ones of the same project. */
async function measure({ bytes, kind = 'text' as Kind, others = 0, idleMs = 0, opensLate = false }) {
  const scratch = createScratch();
  const session = new SavedTranscript(scratch.config, { name: 'live', cwd: scratch.workspace }).turn(20_000).save();
  for (let index = 0; index < others; index++) {
    const { path } = new SavedTranscript(scratch.config, { name: `old${index}`, cwd: scratch.workspace })
      .turn(20_000)
      .save();
    utimesSync(path, 1e9 + index, 1e9 + index);
  }
  copyFileSync(transcriptInput({ bytes }, kind).path, session.path);
  session.turn(50_000).save();
  const appends = Array.from({ length: APPENDS }, (_, index) => ({
    text: session.turn(101_000 + index * 1000).drain(),
    shows: `${101 + index}k`,
  }));
  const late = opensLate && join(scratch.root, 'late.jsonl');
  if (late) renameSync(session.path, late);
  const output = join(scratch.root, 'result.json');
  const job = writeWithFolders(
    join(scratch.root, 'job.json'),
    JSON.stringify({ transcript: session.path, late, appends, idleMs, output }),
  );
  const editor = await launchEditor(scratch, { env: { BENCH_JOB: job } });
  try {
    // When each figure reached the page, which is what a person waits for.
    await editor.page.evaluate(`{
      const item = document.getElementById('context-gauge.context-gauge.gauge');
      globalThis.seen = {};
      new MutationObserver(() => { seen[item.textContent.trim().split(/\\s/)[0]] ??= Date.now(); })
        .observe(item, { subtree: true, childList: true, characterData: true });
    }`);
    await until('the probe', () => existsSync(output), 600_000);
    const result = JSON.parse(readFileSync(output, 'utf8'));
    const seen = await editor.page.evaluate<Record<string, number>>('seen');
    return { ...result, append: median(result.appended.map(({ at, shows }) => seen[shows] - at)) };
  } finally {
    await editor.close();
    scratch.dispose();
  }
}

const timeRow = (work, milliseconds, limit?): BenchRow => ({
  work,
  measured: formatTime(milliseconds),
  ...(limit && { target: `${limit} ms`, met: milliseconds <= limit }),
});

const stallRow = (name, { stall, delay, emptyDelay }): BenchRow => ({
  ...timeRow(`Longest task on the extension host, ${name}`, stall, 16),
  reference: `Longest delay from any cause: ${formatTime(delay)}; ${formatTime(emptyDelay)} without the extension`,
});

export async function run(): Promise<BenchRow[]> {
  const uninstall = installOnce();
  try {
    installProbe();
    const small = await measure({ bytes: MB / 10, others: 5000, idleMs: 60_000 });
    const large = await measure({ bytes: 100 * MB, opensLate: true });
    const images = await measure({ bytes: 100 * MB, kind: 'images', opensLate: true });
    const huge = await measure({ bytes: 1000 * MB });
    return [
      timeRow('Activation, 5,000 transcripts in the project', small.activation, 50),
      timeRow('First figure after activation starts, the same', small.firstFigure),
      stallRow('the same', small),
      ...Object.entries({ '100 MB of text': large, '100 MB of images': images }).flatMap(([name, result]) => [
        timeRow(`First figure after a transcript appears, ${name}`, result.firstFigure, 50),
        timeRow(`Whole transcript read, ${name}`, result.complete),
        timeRow(`An append on the status bar, ${name}`, result.append, 100),
        stallRow(name, result),
      ]),
      {
        work: 'An append on the status bar, 1 GB',
        measured: `${formatTime(huge.append)} (${(huge.append / small.append).toFixed(2)} times)`,
        reference: `0.1 MB: ${formatTime(small.append)}`,
        target: 'independent of size',
        met: huge.append < small.append * 1.5,
      },
      timeRow('First figure after activation starts, 1 GB', huge.firstFigure),
      timeRow('Whole transcript read, 1 GB', huge.complete),
      {
        work: 'Memory over an empty host, 1 GB',
        measured: `${Math.round(huge.bytes / MB)} MB`,
        target: '100 MB',
        met: huge.bytes <= 100 * MB,
      },
      {
        work: "Idle: the extension's threads and callbacks",
        measured: `${(small.idle * 100).toFixed(3)}% of a core`,
        target: '0.1%',
        met: small.idle < 0.001,
      },
    ];
  } finally {
    uninstall();
  }
}

if (process.argv[1]?.endsWith('editor.ts')) run().then(printRows);
