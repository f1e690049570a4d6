// Stands in for dist/extension.js in a real extension host, and measures the real bundle from outside. Linux only.
const { AsyncLocalStorage, createHook } = require('node:async_hooks');
const { appendFileSync, readdirSync, readFileSync, renameSync, writeFileSync } = require('node:fs');
const { monitorEventLoopDelay } = require('node:perf_hooks');
const { setTimeout: sleep } = require('node:timers/promises');
const vscode = require('vscode');

const SETTLE_MS = 6000;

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

/** The host has work of its own, so callbacks are timed only when they descend from the extension's activation. */
function timeOwnTasks() {
  const isOurs = new AsyncLocalStorage();
  const tasks = { total: 0, longest: 0 };
  let depth = 0;
  let began;
  const before = () => {
    if (!depth++) began = isOurs.getStore() && performance.now();
  };
  const after = () => {
    if (!depth || --depth || !began) return;
    const took = performance.now() - began;
    tasks.total += took;
    tasks.longest = Math.max(tasks.longest, took);
  };
  createHook({ before, after }).enable();
  return { tasks, asOurs: (work) => new Promise((resolve) => isOurs.run(true, setImmediate, () => resolve(work()))) };
}

const threads = () => readdirSync('/proc/self/task');
const millisecondsOf = (thread) =>
  Number.parseInt(readFileSync(`/proc/self/task/${thread}/schedstat`, 'utf8'), 10) / 1e6;

async function longestDelay(work) {
  const delays = monitorEventLoopDelay({ resolution: 1 });
  delays.enable();
  await sleep(20);
  await work();
  delays.disable();
  return delays.max / 1e6;
}

exports.activate = async (context) => {
  const { transcript, late, appends, idleMs, output } = JSON.parse(readFileSync(process.env.BENCH_JOB, 'utf8'));
  await sleep(SETTLE_MS);
  const result = { appended: [], emptyDelay: await longestDelay(() => sleep(SETTLE_MS)) };
  const emptyBytes = process.memoryUsage.rss();
  const hostThreads = threads();
  const until = spyOnStatusItem();
  const { tasks, asOurs } = timeOwnTasks();

  result.delay = await longestDelay(async () => {
    let start = performance.now();
    await asOurs(() => require('./real-extension.js').activate(context));
    result.activation = performance.now() - start;
    if (late) {
      await until((item) => item.text.includes('no session'));
      await sleep(1000);
      start = performance.now();
      renameSync(late, transcript);
    }
    result.firstFigure = (await until((item) => /^~?\d/.test(item.text))) - start;
    result.complete = (await until((item) => item.tooltip.value.includes('Cost'))) - start;
    await sleep(1000);
    for (const { text, shows } of appends) {
      result.appended.push({ at: Date.now(), shows });
      appendFileSync(transcript, text);
      await until((item) => item.text.startsWith(shows));
      await sleep(250);
    }
  });
  result.bytes = process.memoryUsage.rss() - emptyBytes;
  result.stall = tasks.longest;

  await sleep(idleMs / 2);
  const ownThreads = threads().filter((thread) => !hostThreads.includes(thread));
  const used = () => ownThreads.reduce((sum, thread) => sum + millisecondsOf(thread), tasks.total);
  const usedBefore = used();
  await sleep(idleMs);
  result.idle = (used() - usedBefore) / idleMs;
  writeFileSync(`${output}.draft`, JSON.stringify(result));
  renameSync(`${output}.draft`, output);
};
