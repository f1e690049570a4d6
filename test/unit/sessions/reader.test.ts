import { appendFileSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Transcript as GuardTranscript } from '../../../src/guard/hooks/transcript';
import { mainFileOf } from '../../../src/sessions/files';
import { noticeAll, readChunk, readerOf } from '../../../src/sessions/reader';
import { loadSnapshot } from '../../../src/sessions/saved-state';
import { Random } from '../../../tools/demo/random';
import { conversationOf, models, runCli } from '../../support/gauge';
import { image, Transcript, toolUse } from '../../support/transcript';
import { HISTORY_MOVES, sideCall, useScratch } from '../history/support';

const scratch = useScratch();
beforeEach(() => vi.stubEnv('XDG_CACHE_HOME', scratch.env.XDG_CACHE_HOME));
afterEach(() => vi.unstubAllEnvs());

/** Enough for a state to be saved, and for the editor and the guard to start at the end. */
const PADDING = { type: 'file-history-snapshot', text: 'x'.repeat(1.1e6) };

const guardHost = {
  stat: async (path) => statSync(path),
  readBytes: async (path, { offset, length }) => readFileSync(path).subarray(offset, offset + length),
};

/** Each surface as it follows one file. The function gives their states now. */
function surfacesOn(path) {
  const editor = readerOf(path, { models, previews: true });
  const guard = new GuardTranscript(mainFileOf(path), models);
  return async () => {
    noticeAll(editor);
    while (readChunk(editor));
    await guard.read(guardHost);
    await guard.readAll(guardHost);
    return {
      editor: editor.conversation.snapshot(),
      guard: (await guard.read(guardHost)).conversation.snapshot(),
      command: await loadSnapshot(path, models),
      repeated: await loadSnapshot(path, models),
    };
  };
}

function expectAll(states, text) {
  const expected = conversationOf({ lines: () => text.split('\n').map((line) => line || '{}') }).snapshot();
  expect(states).toEqual({ editor: expected, guard: expected, command: expected, repeated: expected });
}

/** One tool step, after which the cache holds what it held, unless it was `lost`. */
function step(t, random: Random, lost = false) {
  const [cached = 20_000, write] = [t.cached, random.between(100, 3000)];
  const read = lost ? random.pick([0, 9000, 14_000]) : cached;
  t.cached = cached + write;
  const id = `tool${t.count}`;
  t.wait(5).reply([toolUse(id, 'Bash')], { read, write: Math.max(0, t.cached - read), output: 40 });
  return t.result(id, 'some output '.repeat(write / 10));
}

const EVENTS = [
  ...HISTORY_MOVES,
  (t, _, n) => step(t.wait(n % 2 ? 400 : 4000).prompt('Back again'), new Random(n), true),
  (t, _, n) =>
    step(
      t
        .wait(4000)
        .rewindTo(`s-${n % t.count}`)
        .prompt('Back there'),
      new Random(n),
      true,
    ),
  (t, _, n) => {
    t.model = ['claude-opus-5-6', 'claude-sonnet-4-6', 'claude-haiku-5-5'][n % 3];
    t.command('model', `Set model to ${t.model}${n % 2 ? '[1m]' : ''}`);
  },
  (t, s, n) => t.compact(s, { trigger: 'manual', preservedMessages: { uuids: [`s-${n % t.count}`, t.leaf] } }),
  (t) => t.prompt(Array.from({ length: 60 }, () => image(20, 20))),
  (t, _, n) => t.raw(t.records.filter(({ type }) => type === 'assistant').at(-n % 50) ?? ''),
];

function conversationFrom(random: Random, padded: boolean) {
  const t = new Transcript({ ttl: random.pick(['5m', '1h']) }).prompt('Start');
  const steps = random.between(5, 40);
  const paddedAt = padded ? random.between(0, steps - 1) : -1;
  for (let index = 0; index < steps; index++) {
    if (index === paddedAt) t.raw(PADDING);
    step(t, random);
    if (random.chance(0.4)) random.pick(EVENTS)(t, 'Some 한글 😀 words', random.between(0, 900));
  }
  return t;
}

test('the editor, the command line and the guard give one state for a transcript, cut anywhere', async () => {
  const cut = fc.record({ fromEnd: fc.nat(60_000), atBrace: fc.boolean() });
  const property = fc.asyncProperty(fc.nat(), fc.array(cut, { maxLength: 4 }), async (seed, cuts) => {
    const random = new Random(seed);
    const bytes = Buffer.from(String(conversationFrom(random, random.chance(0.8))));
    const ends = cuts.map(({ fromEnd, atBrace }) => {
      const end = bytes.length - (fromEnd % bytes.length);
      return atBrace ? bytes.indexOf('}\n', end) + 1 : end;
    });
    const path = scratch.write(`${seed}.jsonl`, '');
    const statesNow = surfacesOn(path);
    for (const end of [...ends.sort((a, b) => a - b), bytes.length]) {
      appendFileSync(path, bytes.subarray(statSync(path).size, end));
      // A last line counts once it is whole, with or without its newline.
      const whole = bytes[end] === 0x0a ? end : bytes.subarray(0, end).lastIndexOf(0x0a) + 1;
      expectAll(await statesNow(), bytes.toString('utf8', 0, whole));
    }
    rmSync(path);
  });
  await fc.assert(property, { seed: 8, numRuns: Number(process.env.FUZZ_RUNS ?? 40) });
});

const titled = (title) =>
  String(new Transcript().raw(PADDING).raw({ type: 'custom-title', customTitle: title }).raw(PADDING));

test.for([
  ['of the same size', titled('New')],
  ['that is shorter', titled('N')],
  ['that is longer', titled('A newer one')],
])('each surface starts again on a replacement %s', async ([, text]) => {
  const path = scratch.write('s.jsonl', titled('Old'));
  utimesSync(path, 1000, 1000);
  const statesNow = surfacesOn(path);
  expect((await statesNow()).repeated.title).toBe('Old');
  writeFileSync(path, text);
  expectAll(await statesNow(), text);
});

test('the cost includes subagents and compaction calls, also those that start or go after a state is saved', async () => {
  const path = scratch.write('s.jsonl', String(step(new Transcript().raw(PADDING).prompt('Go'), new Random(1))));
  const costNow = async () => (await loadSnapshot(path, models)).cost;
  expect(await costNow()).toMatchObject({ requests: 1, inputTokens: 0 });
  const agent = new Transcript({ name: 'a' }).raw(PADDING).reply('Hi', { input: 900 });
  const agentPath = scratch.write('s/subagents/agent-a.jsonl', String(agent));
  const compaction = sideCall(new Transcript({ name: 'c' }), 'claude-opus-5-6', 'msg_side', { input: 70 });
  scratch.write('s/subagents/model-calls/calls.jsonl.record', String(compaction));
  expect(await costNow()).toMatchObject({ requests: 3, inputTokens: 970 });
  rmSync(agentPath);
  expect(await costNow()).toMatchObject({ requests: 2, inputTokens: 70 });
});

function savedByCommand() {
  const transcript = new Transcript().prompt('Go').raw(PADDING).reply('Hi', { write: 4444 }).raw(PADDING);
  const path = scratch.write('s.jsonl', transcript.drain());
  const contextOf = (file) => runCli(scratch, ['status', file, '--json']).json().context.exact;
  expect(contextOf(path)).toBe(4444);
  const [state] = readdirSync(scratch.index).map((name) => join(scratch.index, name));
  return { transcript, path, state, contextOf };
}

test('a repeated status reads only what was appended', () => {
  const { transcript, path } = savedByCommand();
  // Only a reader that went back to the middle would see this.
  writeFileSync(path, readFileSync(path, 'utf8').replaceAll('4444', '7777'));
  appendFileSync(path, transcript.prompt('More').reply('Hi', { read: 4444, write: 1000 }).drain());
  expect(runCli(scratch, ['status', path, '--json']).json().cost).toMatchObject({ cacheWriteTokens: 5444 });
});

test.for([0, 1, 30])(
  'a saved state holds no text but the title, with the last %i bytes still to come',
  async (missing) => {
    const t = new Transcript().raw({ type: 'summary', summary: 'SECRET' }).prompt('Title');
    t.raw({ ...PADDING, text: 'SECRET'.repeat(2e5) });
    for (const move of HISTORY_MOVES) move(t, 'SECRET', 7);
    t.raw({ type: 'ai-title', aiTitle: 'Title' }).raw({ type: 'custom-title', customTitle: 'Title' });
    await loadSnapshot(
      scratch.write('s.jsonl', String(t.prompt('SECRET'.repeat(99))).slice(0, -missing || undefined)),
      models,
    );
    const [state] = readdirSync(scratch.index).map((name) => readFileSync(join(scratch.index, name), 'latin1'));
    expect(state.match(/.{0,40}SECRET/s)?.[0]).toBeUndefined();
  },
);

test('a saved state is private, is made again when damaged, and goes when its transcript does', () => {
  const { path, state, contextOf } = savedByCommand();
  const whole = readFileSync(state);
  expect(statSync(state).mode & 0o077).toBe(0);
  for (const damaged of [whole.subarray(0, 2), whole.subarray(0, -9), Buffer.from(whole).fill(7, 300, 340)]) {
    writeFileSync(state, damaged);
    expect(contextOf(path)).toBe(4444);
    expect(readFileSync(state).length).toBe(whole.length);
  }
  rmSync(path);
  contextOf(scratch.write('other.jsonl', String(new Transcript().prompt('Go').reply('Hi', { write: 1 }))));
  expect(readdirSync(scratch.index)).toEqual([]);
});
