// Stands in for dist/extension.js in a real extension host, and measures the real bundle from outside.
const { appendFileSync, readFileSync, renameSync, writeFileSync } = require('node:fs');
const { monitorEventLoopDelay } = require('node:perf_hooks');
const { setTimeout: sleep } = require('node:timers/promises');
const vscode = require('vscode');

const SETTLE_MS = 8000;

/** Returns a function that resolves when the status item next satisfies a test. */
function spyOnStatusItem() {
  const create = vscode.window.createStatusBarItem;
  let waiting;
  let item;
  const check = () => item && waiting?.test(item) && waiting.resolve(performance.now());
  vscode.window.createStatusBarItem = (...args) => {
    item = create(...args);
    const set = (target, key, value) => {
      target[key] = value;
      check();
      return true;
    };
    return new Proxy(item, { set, get: (target, key) => target[key]?.bind?.(target) ?? target[key] });
  };
  return (test) =>
    new Promise((resolve) => {
      waiting = { test, resolve };
      check();
    });
}

async function shareOfCore(milliseconds) {
  if (!milliseconds) return 0;
  const before = process.cpuUsage();
  await sleep(milliseconds);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000 / milliseconds;
}

exports.activate = async (context) => {
  const { transcript, appends, idleMs, output } = JSON.parse(readFileSync(process.env.BENCH_JOB, 'utf8'));
  await sleep(SETTLE_MS);
  const emptyIdle = await shareOfCore(idleMs);
  const emptyBytes = process.memoryUsage.rss();
  const until = spyOnStatusItem();
  const delays = monitorEventLoopDelay({ resolution: 1 });
  delays.enable();
  await sleep(20);

  const start = performance.now();
  await require('./real-extension.js').activate(context);
  const activation = performance.now() - start;
  const firstFigure = (await until((item) => /^~?\d/.test(item.text))) - start;
  const complete = (await until((item) => item.tooltip.value.includes('Cost'))) - start;
  await sleep(1000);
  const appended = [];
  for (const { text, shows } of appends) {
    const at = Date.now();
    const written = performance.now();
    appendFileSync(transcript, text);
    appended.push({ at, shows, milliseconds: (await until((item) => item.text.startsWith(shows))) - written });
    await sleep(250);
  }
  delays.disable();
  const bytes = process.memoryUsage.rss() - emptyBytes;
  await sleep(idleMs);
  const idle = (await shareOfCore(idleMs)) - emptyIdle;
  writeFileSync(
    `${output}.draft`,
    JSON.stringify({ activation, firstFigure, complete, appended, stall: delays.max / 1e6, bytes, idle }),
  );
  renameSync(`${output}.draft`, output);
};
