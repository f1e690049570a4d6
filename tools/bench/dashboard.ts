import { appendFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { projectNameOf } from '../../src/sessions/workspace';
import { Dashboard } from '../../test/editor/support/dashboard';
import { launchEditor } from '../../test/editor/support/launch';
import { ROOT } from '../../test/support/build';
import { createScratch } from '../../test/support/scratch';
import { until } from '../../test/support/wait';
import { GeneratedConversation } from './conversation';
import { writeConversation } from './inputs';
import { type BenchRow, formatTime, median, printRows } from './timer';

const SIZES = { small: 100, large: 10_000 };
const ROUNDS = { open: 5, update: 9 };
const TARGETS = { paintMs: 300, updateMs: 16, bundleBytes: 200_000 };

/** Runs in every frame from its start, and notes when the gauge and the chart have first been painted. */
const WATCH_PAINTS = `{
  const painted = (window.painted = {});
  const look = () => {
    for (const selector of ['.reading', 'canvas']) {
      if (selector in painted || !document.querySelector('#dashboard ' + selector)) continue;
      painted[selector] = undefined;
      requestAnimationFrame(() => setTimeout(() => (painted[selector] = performance.now())));
    }
  };
  // The editor replaces a webview's first document, and gives the last one this function.
  let acquire;
  Object.defineProperty(window, 'acquireVsCodeApi', {
    get: () => acquire,
    set(value) {
      acquire = value;
      painted.start = performance.now();
      // Added before the page's own listener, so that it runs first.
      addEventListener('message', () => (window.messageAt = performance.now()));
      new MutationObserver(look).observe(document, { childList: true, subtree: true });
    },
  });
  addEventListener('pointerup', () => (window.clickedAt = performance.timeOrigin + performance.now()), true);
}`;

/** The page's work for the next message of a type: its script, then the frame's style, layout and paint. */
const timeUpdate = (type: string) => `void (window.updated = new Promise((resolve) => {
  const after = ({ data }) => {
    if (data.type !== '${type}') return;
    const script = performance.now() - messageAt;
    removeEventListener('message', after);
    requestAnimationFrame(() => {
      const [frameStart, { port1, port2 }] = [performance.now(), new MessageChannel()];
      port1.onmessage = () => resolve(script + performance.now() - frameStart);
      port2.postMessage(0);
    });
  };
  addEventListener('message', after);
}))`;

async function measure(requests: number) {
  const scratch = createScratch();
  const conversation = new GeneratedConversation(0, 'text', { cwd: scratch.workspace });
  const path = join(scratch.config, 'projects', projectNameOf(scratch.workspace), 'session.jsonl');
  writeConversation(path, conversation, { requests });
  const editor = await launchEditor(scratch);
  try {
    await editor.page.addInitScript(WATCH_PAINTS);
    await editor.reload();
    await editor.runCommand('notifications.toggleDoNotDisturbMode');
    await untilRead(editor);

    const opens: Record<string, number>[] = [];
    let dashboard!: Dashboard;
    for (let round = 0; round <= ROUNDS.open; round++) {
      if (round) await editor.page.locator('.tab.active').click({ button: 'middle' });
      await sleep(1000);
      await editor.status.click();
      // Looking for the page would compete with it.
      await sleep(1500);
      dashboard = await Dashboard.find(editor, 'editor');
      await until('the chart', () => sleep(250).then(() => dashboard.frame.evaluate('painted.canvas')));
      const [times, origin] = await dashboard.frame.evaluate<[Record<string, number>, number]>(
        '[painted, performance.timeOrigin]',
      );
      const wait = origin - (await editor.page.evaluate<number>('clickedAt'));
      const [start, gauge, chart] = ['start', '.reading', 'canvas'].map((moment) => wait + times[moment]);
      if (round) opens.push({ start, paint: gauge - start, click: gauge, chart });
    }

    const updates = {};
    const delays: number[] = [];
    for (const view of ['now', 'timeline', 'context']) {
      await dashboard.show(view);
      const times: number[] = [];
      for (let round = 0; round < ROUNDS.update; round++) {
        await sleep(500);
        await dashboard.frame.evaluate(timeUpdate(view === 'context' ? view : 'timeline'));
        const appendedAt = performance.now();
        appendFileSync(path, conversation.next());
        times.push(await dashboard.frame.evaluate<number>('updated'));
        delays.push(performance.now() - appendedAt);
      }
      updates[view] = median(times);
    }
    const medians = Object.keys(opens[0]).map((key) => [key, median(opens.map((open) => open[key]))]);
    return { ...Object.fromEntries(medians), ...updates, delay: median(delays) };
  } finally {
    await editor.close();
    scratch.dispose();
  }
}

const untilRead = (editor) =>
  until('the gauge to read the transcript', async () => (await editor.status.tooltip()).includes('Send now'));

export async function run(): Promise<BenchRow[]> {
  const [small, large] = [await measure(SIZES.small), await measure(SIZES.large)];
  const row = (work: string, key: string, target?: number): BenchRow => ({
    work: `Dashboard, 10,000 requests: ${work}`,
    measured: formatTime(large[key]),
    reference: `${formatTime(small[key])} with 100 requests`,
    ...(target && { target: `${target} ms or less`, met: large[key] <= target }),
  });
  const bytes = ['webview.js', 'webview.css'].reduce((sum, name) => sum + statSync(join(ROOT, 'dist', name)).size, 0);
  return [
    row('from the click until the editor starts the page', 'start'),
    row("from the page's start to the gauge painted", 'paint', TARGETS.paintMs),
    row('from the click to the gauge painted', 'click'),
    row('from the click to the chart painted', 'chart'),
    row('drawing a new request in Now', 'now', TARGETS.updateMs),
    row('drawing a new request in Timeline', 'timeline', TARGETS.updateMs),
    row('drawing a new request in Context', 'context', TARGETS.updateMs),
    row('from an append to its drawing, analysis included', 'delay'),
    {
      work: "The dashboard's script and style sheet",
      measured: `${Math.round(bytes / 1000)} kB`,
      target: '200 kB or less',
      met: bytes <= TARGETS.bundleBytes,
    },
  ];
}

if (process.argv[1] === fileURLToPath(import.meta.url)) run().then(printRows);
