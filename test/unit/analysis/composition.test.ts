import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Carrying } from '../../../src/core/analysis/carrying';
import { DEFAULT_POLICIES } from '../../../src/core/analysis/policy-settings';
import { treeOf } from '../../../src/core/analysis/tree';
import { CATEGORIES } from '../../../src/core/analysis/types';
import { whatIf } from '../../../src/core/analysis/what-if';
import { image, text, thinking } from '../../support/transcript';
import { code, OPUS, sum, Talk } from './talk';

const categoryOf = (talk, name) => talk.analysis().composition.categories.find(({ category }) => category === name);
const tokensOf = (parts) => sum(parts.map((part) => part.tokens));
const read = (path, tokens) => ['Read', tokens, { file_path: path }];

test('a result gets the tokens that the API counted, by tool and by file', () => {
  const talk = Talk.from(20_000).say().call(read('/a.ts', 9000)).call(['Bash', 4000]).call(['Grep', 700]).answer();
  const groups = categoryOf(talk, 'toolResults').groups;
  expect(groups.map(({ name, tokens }) => [name, tokens])).toEqual([
    ['Read', 9000],
    ['Bash', 4000],
  ]);
  expect(categoryOf(talk, 'searchResults').tokens).toBe(700);
  expect(talk.analysis().composition.files).toMatchObject([{ path: '/a.ts', tokens: 9100, items: 2 }]);
});

test('search_result blocks, skills and images have their own categories', () => {
  const found = [{ type: 'search_result', title: 'Guide', source: 'wiki', content: [text(code(500))] }];
  const talk = Talk.from(20_000)
    .say([image(1000, 1000)], 1300)
    .call(['mcp__wiki__ask', found, {}, 500])
    .answer();
  talk.prompt(`Base directory for this skill: /skills/a\n${code(800)}`, { isMeta: true });
  expect(categoryOf(talk, 'searchResults').tokens).toBe(500);
  expect(categoryOf(talk, 'images').tokens).toBe(1300);
  expect(categoryOf(talk, 'memory').tokens).toBeGreaterThan(500);
});

test('an item is written once, read after that, and written again by a miss', () => {
  const talk = Talk.from(20_000).say().call(read('/a.ts', 9000)).answer().turns(10).say().answer({ read: 0 });
  expect(categoryOf(talk, 'toolResults').groups[0].items).toMatchObject([
    { requests: 12, carriedTokens: 108_000, carriedUsd: expect.closeTo(9000 * (2 * OPUS.write1h + 10 * OPUS.read), 6) },
  ]);
});

test('thinking is the output beyond the visible text, until an older model drops it', () => {
  const thought = (model) =>
    Talk.from(20_000, { model })
      .say()
      .answer({ blocks: [thinking(), text('So.')], output: 5000 });
  expect(categoryOf(thought('claude-opus-5-6').say(), 'thinking').tokens).toBeGreaterThan(4980);
  expect(categoryOf(thought('claude-sonnet-4-5').say(), 'thinking')).toBeUndefined();
});

test('a recorded shape splits the base into the system prompt and each tool', () => {
  const shape = { system: code(2000), tools: { Bash: code(6000), Read: code(2000) } };
  const talk = new Talk().say('Start.', 10_000).sending(shape).answer();
  const [{ items }] = categoryOf(talk, 'tools').groups;
  expect(items.map(({ label, tokens }) => [label, Math.round(tokens / 1000)])).toEqual([
    ['Bash', 6],
    ['Read', 2],
  ]);
});

test('growth that no record explains is shown as such', () => {
  const { groups } = categoryOf(Talk.from(20_000).say('Hi.', 30_000).answer(), 'system');
  expect(groups[0]).toMatchObject({ name: 'unrecorded', tokens: expect.closeTo(30_000, -2) });
});

test('what was rewound, compacted, cleared or dropped is not in the context', () => {
  const paths = (talk) => talk.analysis().composition.files.map((file) => file.path);
  const talk = Talk.from(20_000).say().call(read('/kept.ts', 5000)).answer();
  const { leaf } = talk;
  talk.say().call(read('/abandoned.ts', 5000)).answer().rewindTo(leaf).say();
  expect(paths(talk)).toEqual(['/kept.ts']);
  expect(paths(talk.compactTo(25_000).answer())).toEqual([]);

  const cleared = Talk.from(20_000).say().call(['Bash', 9000]);
  const ids = cleared.lastIds;
  cleared.call(['Bash', 4000]).answer().say().clear(ids, 9000).answer({ read: 20_000 });
  expect(categoryOf(cleared, 'toolResults').tokens).toBe(4000);

  const full = Talk.from(20_000)
    .say(Array(600).fill(image(280, 280)), 60_000)
    .answer();
  full.say([image(280, 280)], 100 - 2100).answer({ read: 20_000 });
  expect(sum(categoryOf(full, 'images').groups[0].items.map((item) => item.count))).toBe(580);
});

test('an unknown price gives no carrying cost', () => {
  expect(Talk.from(20_000, { model: 'claude-next-9' }).analysis().composition.carriedUsd).toBeNull();
});

const MOVES = [
  (talk, size) => talk.say(code(size), size).answer(),
  (talk, size) => talk.call(read(`/${size % 3}.ts`, size), ['Bash', 50]),
  (talk, size) => talk.say().answer({ blocks: [thinking(), text('So.')], output: size }),
  (talk, size) => talk.say([image(500, 500)], size).answer({ read: 0 }),
  (talk, size) => talk.compactTo(20_000 + size),
  (talk, size) => talk.rewindTo(`s-${1 + (size % talk.count)}`).say(),
  (talk) =>
    talk
      .clear(talk.lastIds ?? [], 0)
      .say()
      .answer({ read: 0 }),
  (talk, size) => talk.prompt('Odd.').reply('Done.', { read: size, write: size % 7, output: 1, stop: null }),
  (talk, size) => Object.assign(talk, { model: size % 2 ? 'claude-sonnet-4-5' : 'claude-opus-5-6' }),
];

const CLEARS_AN_ABANDONED_RESULT = [
  [1, 6896],
  [3, 14_383],
  [5, 1],
  [6, 1],
];

test('whatever happens, the parts add up to the total and the carrying costs to the price of all input', () => {
  const move = fc.tuple(fc.nat(MOVES.length - 1), fc.integer({ min: 1, max: 30_000 }));
  const holds = (moves) => {
    const talk = Talk.from(20_000);
    for (const [index, size] of moves) MOVES[index](talk, size);
    const { composition, timeline } = talk.analysis();
    expect(composition.tokens).toBe(talk.state().context.tokens);
    expect(tokensOf(composition.categories)).toBe(composition.tokens);
    for (const { tokens, groups } of composition.categories) {
      expect(tokensOf(groups)).toBe(tokens);
      for (const group of groups) expect(tokensOf(group.items)).toBe(group.tokens);
    }
    const stacks = timeline.tokens.map((_, index) => CATEGORIES.map((name) => timeline.context[name][index]));
    expect(stacks.map(sum)).toEqual(timeline.tokens);
    expect(Math.min(...stacks.flat())).toBeGreaterThanOrEqual(0);

    const conversation = talk.conversation();
    const tree = treeOf(conversation);
    const carrying = new Carrying(tree);
    const carried = tree.nodes.flatMap((node) => node.pieces.map((piece) => carrying.of({ piece, node }).usd));
    const { input, cacheRead, cacheWrite } = timeline.usd;
    expect(sum(carried)).toBeCloseTo(sum([...input, ...cacheRead, ...cacheWrite]), 4);
    for (const policy of Object.values(DEFAULT_POLICIES)) {
      const replay = whatIf(conversation, policy, tree);
      expect(replay.usd).toBeGreaterThan(0);
      expect(replay.tokens.filter((size, index) => !(size >= 0 && size <= timeline.tokens[index]))).toEqual([]);
    }
  };
  fc.assert(fc.property(fc.array(move, { maxLength: 25, size: 'max' }), holds), {
    seed: 4,
    numRuns: 60,
    examples: [[CLEARS_AN_ABANDONED_RESULT]],
  });
});
