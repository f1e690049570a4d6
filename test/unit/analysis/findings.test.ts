import { expect, test } from 'vitest';
import { describeFinding } from '../../../src/core/analysis/words';
import { translator } from '../../../src/core/text';
import { image } from '../../support/transcript';
import { OPUS, Talk } from './talk';

const found = (talk, kind) => talk.analysis().findings.filter((finding) => finding.kind === kind);
const start = (options) => Talk.from(20_000, options).say();
const read = (path, tokens, more) => ['Read', tokens, { file_path: path, ...more }];
const usd = (amount) => expect.closeTo(amount, 4);
const readEach = (talk, tokens) => ['/a', '/b', '/c', '/d'].reduce((so, path) => so.call(read(path, tokens)), talk);

test('a short, warm conversation has none', () => {
  expect(start().call(read('/a.ts', 2000)).answer().turns(10).analysis().findings).toEqual([]);
});

test('misses are summed by cause, without those that nothing avoids', () => {
  const talk = Talk.from(100_000).wait(4000).say().answer({ read: 0 }).wait(4000).say().answer({ read: 0 });
  talk.say().answer({ read: 0 }).compactTo(50_000).answer({ read: 0 });
  expect(found(talk, 'avoidableMisses')).toMatchObject([
    { cause: 'expiry', count: 2, tokens: 200_110, usd: usd(200_110 * (OPUS.write1h - OPUS.read)) },
  ]);
});

test('a long stretch at high context names the latest compaction point that gets most of the saving', () => {
  const high = (turns) => found(Talk.from(20_000).say('More.', 280_000).answer().turns(turns), 'highContext');
  expect(high(10)).toEqual([]);
  expect(high(60)).toMatchObject([{ compactAt: 267_000, count: 61 }]);
  expect(describeFinding(high(60)[0], translator()).remedy).toContain('Set autoCompactWindow to 300000.');
});

test('an image counts once it has been carried for long', () => {
  const carried = (turns) =>
    found(
      Talk.from(20_000)
        .say([image(1920, 1080)], 2700)
        .answer()
        .turns(turns),
      'carriedImages',
    );
  expect(carried(30)).toEqual([]);
  expect(carried(200)).toMatchObject([{ count: 1, requests: 201, usd: usd(200 * 2700 * OPUS.read) }]);
});

test('an oversized result is to be kept in a file, summarised, or deleted once stale', () => {
  const talk = start().call(['Bash', 12_000]).call(read('/doc.md', 15_000)).call(read('/old.ts', 20_000));
  talk
    .call(['Write', 20, { file_path: '/old.ts' }])
    .answer()
    .turns(20);
  const actions = found(talk, 'oversizedResults').map(({ action, tool, path }) => [action, tool, path]);
  expect(actions).toEqual([
    ['summarise', 'Read', '/doc.md'],
    ['file', 'Bash', undefined],
    ['delete', 'Read', '/old.ts'],
  ]);
  expect(found(talk, 'oversizedResults')[2].usd).toEqual(usd(20 * 20_000 * OPUS.read));
});

test('a read is repeated only when nothing changed and the first is still there', () => {
  const again = (between, more) =>
    found(
      between(start().call(read('/a.ts', 5000)))
        .call(read('/a.ts', 5000, more))
        .answer(),
      'repeatedReads',
    );
  expect(again((talk) => talk)).toMatchObject([{ path: '/a.ts', count: 1, usd: usd(5000 * OPUS.write1h) }]);
  expect(again((talk) => talk, { offset: 200 })).toEqual([]);
  expect(again((talk) => talk.call(['Edit', 20, { file_path: '/a.ts' }]))).toEqual([]);
  expect(again((talk) => talk.answer().compactTo(25_000))).toEqual([]);
});

test('single calls of one reading tool could have been one response', () => {
  const [finding] = found(readEach(Talk.from(100_000).say(), 500).answer(), 'unbatchedCalls');
  const tokens = 100_110 + 100_710 + 101_310;
  expect(finding).toMatchObject({ count: 1, requests: 3, tokens, usd: usd(tokens * OPUS.read) });
  const dependent = Talk.from(100_000)
    .say()
    .call(['Grep', 50])
    .call(read('/a', 50))
    .call(['Bash', 50])
    .call(['Bash', 50]);
  expect(found(dependent.call(['Bash', 50]).answer(), 'unbatchedCalls')).toEqual([]);
});

test('reading is for a subagent when it is carried long enough and nothing read is edited', () => {
  const explored = (turns) => readEach(start(), 6000).answer().turns(turns);
  expect(found(explored(100), 'undelegatedReading')).toMatchObject([{ count: 1, tokens: 24_000 }]);
  expect(found(explored(5), 'undelegatedReading')).toEqual([]);
  const edits = ['/a', '/b'].map((path) => ['Edit', 20, { file_path: path }]);
  expect(
    found(
      explored(100)
        .say()
        .call(...edits)
        .answer(),
      'undelegatedReading',
    ),
  ).toEqual([]);
});

test('findings are ranked by dollars, and by tokens where there are no prices', () => {
  const findings = (model) =>
    readEach(start({ model }), 9000).answer().turns(100).wait(4000).say().answer({ read: 0 }).analysis().findings;
  const descending = (values) =>
    values.length > 2 && values.every((value, index) => !index || value <= values[index - 1]);
  expect(descending(findings('claude-opus-5-6').map((finding) => finding.usd))).toBe(true);
  expect(descending(findings('claude-next-9').map((finding) => finding.tokens))).toBe(true);
  expect(new Set(findings('claude-next-9').map((finding) => finding.usd))).toEqual(new Set([null]));
  for (const finding of findings('claude-opus-5-6')) expect(describeFinding(finding, translator()).remedy).not.toBe('');
});
