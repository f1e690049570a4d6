import { describe, expect, test } from 'vitest';
import manifest from '../../../package.json';
import manifestTexts from '../../../package.nls.json';
import { commandFor, commandText, hasRisen, hasRun } from '../../../src/core/advice/commands';
import { pasteOdds, requestsLeft } from '../../../src/core/advice/habits';
import { adviceFor, nextChangeAt, RULES } from '../../../src/core/advice/rules';
import { ADVICE_KINDS } from '../../../src/core/advice/types';
import { translator } from '../../../src/core/text';
import { largeSubagent } from '../../support/large-conversation';
import { image, START, Transcript } from '../../support/transcript';
import { adviceOf, listener, MINUTE, situationOf, sized, wordsOf } from './situations';

const commandsOf = (advice) => advice.offers.map(({ commands }) => commands.map(commandText).join(', '));
const figureIn = (advice, pattern) => Number(wordsOf(advice).match(pattern)[1]);
const pasted = (at = START + 1) => [{ size: { width: 1000, height: 1000 }, bytes: 50_000, at }];

test('the mutedWarnings setting lists every kind of advice, by its name', () => {
  const { items } = manifest.contributes.configuration.properties['contextGauge.mutedWarnings'];
  expect(items.enum).toEqual(ADVICE_KINDS);
  const names = items.enumDescriptions.map((key) => manifestTexts[key.slice(1, -1)]);
  expect(names).toEqual(ADVICE_KINDS.map((kind) => RULES[kind].name(translator())));
});

test('a small conversation gets no advice, warm or cold', () => {
  for (const minutes of [0, 55, 600]) expect(adviceFor(situationOf(sized(45_000), { minutes }))).toEqual([]);
});

describe('a typed switch', () => {
  const switched = (name, options) => sized(300_000, options).command('model', `Set model to ${name}`);

  test('gives the rewrite, its price, the break-even and the ways out', () => {
    const advice = adviceOf('switch', switched('Sonnet 5.6'), { minutes: 18 });
    expect(wordsOf(advice)).toMatch(
      /^On Sonnet 5\.6, the next send rewrites 300k tokens: \$1\.20\..* pays back in \d+ requests\. Compacting first: \$0\.\d\d\.$/,
    );
    expect(commandsOf(advice)).toEqual([
      '/model claude-opus-5-6',
      '/model claude-opus-5-6, /compact, /model claude-sonnet-5-6',
    ]);
  });

  test('makes every offer to compact take the summary from the warm cache', () => {
    const [first, fromPaste] = ['switch', 'paste'].map((kind) =>
      adviceOf(kind, switched('Fable 5.2'), { pasted: pasted() }).offers.at(-1),
    );
    // On Fable the summary alone would cost $2.40.
    expect(first.usd).toBeLessThan(1);
    expect(fromPaste).toEqual(first);
  });

  test("shows each of a button's commands as run only by its effect", () => {
    const transcript = switched('Fable 5.2');
    const { commands } = adviceOf('switch', transcript).offers.at(-1);
    const before = situationOf(transcript).snapshot.main;
    const run = () => commands.map((command) => hasRun(command, before, situationOf(transcript).snapshot.main));
    expect(run()).toEqual([false, false, true]);
    transcript.command('model', 'Set model to `Opus 5.6` for this session only');
    expect(run()).toEqual([true, false, false]);
    transcript.compact('Summary');
    expect(run()).toEqual([true, true, false]);
  });

  test('to a dearer model never pays back', () => {
    expect(wordsOf(adviceOf('switch', switched('Fable 5.2')))).toContain('It never pays back.');
  });

  test('ends when it is undone or sent, and gives way to the cold advice at expiry', () => {
    expect(adviceOf('switch', switched('Sonnet 5.6').command('model', 'Set model to Opus 5.6'))).toBeUndefined();
    expect(adviceOf('switch', switched('Sonnet 5.6').prompt('Go'))).toBeUndefined();
    expect(adviceFor(situationOf(switched('Sonnet 5.6'), { minutes: 61 })).map(({ kind }) => kind)).toEqual(['cold']);
  });

  test('on a cold cache is told as the price of the next send', () => {
    const transcript = sized(300_000).wait(7200).command('model', 'Set model to Fable 5.2');
    expect(listener()(transcript)).toBe('cold');
    expect(figureIn(adviceOf('cold', transcript), /next send costs \$([\d.]+)/)).toBeCloseTo(300_000 * 16e-6, 1);
  });

  test('does not take one huge step for the size of every later request', () => {
    const young = new Transcript().prompt('Start').reply('Ready.', { write: 20_000 });
    young.prompt('Read').reply('Read.', { read: 20_000, write: 550_000 }).command('model', 'Set model to Sonnet 5.6');
    expect(figureIn(adviceOf('switch', young), /pays back in (\d+)/)).toBeGreaterThan(10);
  });

  test('goes back with the long window that the conversation needs', () => {
    const advice = adviceOf('switch', switched('Sonnet 5.6', { model: 'claude-opus-4-6' }));
    expect(commandsOf(advice)[0]).toBe('/model claude-opus-4-6[1m]');
  });

  test('to an unknown model says that the price is unknown, and does not notify', () => {
    const advice = adviceOf('switch', switched('claude-nova-9'));
    expect(wordsOf(advice)).toContain('price unknown');
    expect(advice.dueAt).toBeUndefined();
  });

  test('of effort matters only where it breaks the cache', () => {
    const raised = (model) =>
      sized(300_000, { model })
        .prompt('More')
        .reply('Done.', { read: 300_000, write: 100, fields: { effort: 'medium' } })
        .command('effort', 'Set effort level to high');
    expect(commandsOf(adviceOf('switch', raised('claude-opus-4-8')))).toContain('/effort medium');
    expect(adviceOf('switch', raised('claude-opus-5-6'))).toBeUndefined();
  });

  test.each(['a\rrm -rf ~', 'a\n', 'a b', '$(id)', 'a;b', '\u001b[201~', '-x', 'a`b`', '', 'a'.repeat(201)])(
    'never turns %j into a command',
    (text) => {
      expect([commandFor('model', text), commandFor('effort', text)]).toEqual([undefined, undefined]);
    },
  );

  test.each(['claude-opus-4-6[1m]', 'us.anthropic.claude-haiku-4-5-20251001-v1:0', 'claude-haiku-4-5@20251001'])(
    'can go back to %s',
    (id) => expect(commandText(commandFor('model', id))).toBe(`/model ${id}`),
  );
});

describe('a pasted image', () => {
  test('is weighed by its expected cost', () => {
    const [cheap, dear] = [100_000, 700_000].map((size) => adviceOf('paste', sized(size), { pasted: pasted() }));
    expect(cheap).toMatchObject({ addedTokens: 1296, warning: false, dueAt: undefined });
    expect(dear.stakeUsd).toBeCloseTo((3 / 25) * 700_000 * 7.8e-6, 1);
    expect(wordsOf(dear)).toMatch(/adds 1\.3k tokens: \$0\.010\..*3 in 25 pastes.*700k tokens: \$5\.60/);
  });

  test('is certain to rewrite on a cold cache and near eviction', () => {
    expect(adviceOf('paste', sized(100_000), { pasted: pasted(), minutes: 61 })).toMatchObject({
      odds: 'cold',
      warning: true,
    });
    const crowded = sized(45_000, { model: 'claude-opus-4-5' })
      .prompt(Array.from({ length: 100 }, () => image(28, 28)))
      .reply('Seen.', { read: 45_000, write: 100_000 });
    expect(adviceOf('paste', crowded, { pasted: pasted() })).toMatchObject({ odds: 'eviction', warning: true });
  });

  test('is no longer advice once a prompt has followed it', () => {
    expect(adviceOf('paste', sized(700_000).wait(5).prompt('See'), { pasted: pasted() })).toBeUndefined();
  });

  test("has odds that move from the corpus's record to the user's", () => {
    expect(pasteOdds()).toEqual({ lost: 3, of: 25 });
    expect(pasteOdds({ sent: 5, lost: 4 }, { sent: 3, lost: 1 })).toEqual({ lost: 7, of: 25 });
    expect(pasteOdds({ sent: 40, lost: 0 })).toEqual({ lost: 0, of: 40 });
  });
});

describe('a pasted text', () => {
  const texts = (...sizes) => ({ pastedTexts: sizes.map((size) => ({ old: size * 0.7, new: size, at: START + 1 })) });

  test('is priced at the cache write rate, and warns from the threshold', () => {
    expect(adviceOf('paste', sized(100_000), texts(62_000))).toMatchObject({ warning: false });
    const advice = adviceOf('paste', sized(100_000), texts(100_000, 91_000));
    expect(wordsOf(advice)).toMatch(/^The paste adds up to 191k tokens: \$1\.53 to send, and \$0\.038 on each later/);
    expect(advice).toMatchObject({ dueAt: START + 1, offers: [] });
  });

  test('of a few lines is no advice, and a small one is not blamed for a cold cache', () => {
    expect(adviceOf('paste', sized(700_000), texts(900))).toBeUndefined();
    expect(adviceOf('paste', sized(700_000), { ...texts(2000), minutes: 61 }).warning).toBe(false);
  });

  test('into a new conversation is priced on the model that it will start on', () => {
    const usdOn = (client) =>
      figureIn(adviceOf('paste', new Transcript(), { ...texts(200_000), client }), /\$([\d.]+) to send/);
    expect(usdOn({})).toBeCloseTo(1);
    expect(usdOn({ model: 'sonnet' })).toBeCloseTo(0.5);
    expect(usdOn({ model: 'sonnet', forced: { model: 'fable' } })).toBeCloseTo(2);
  });
});

test('the price of compacting has risen once the cache has expired, and not before', () => {
  const usdAt = (kind, minutes) => adviceOf(kind, sized(300_000), { minutes }).offers[0].usd;
  expect(hasRisen(usdAt('expiring', 51), usdAt('expiring', 59))).toBe(false);
  expect(hasRisen(usdAt('expiring', 51), usdAt('cold', 61))).toBe(true);
});

describe('expiry', () => {
  test('is announced ten minutes ahead on the long tier and one on the short, only when idle', () => {
    const at = (minutes, transcript = sized(300_000)) => adviceOf('expiring', transcript, { minutes });
    expect([49, 51, 61].map((minutes) => Boolean(at(minutes)))).toEqual([false, true, false]);
    expect([3.9, 4.1].map((minutes) => Boolean(at(minutes, sized(300_000, { ttl: '5m' }))))).toEqual([false, true]);
    expect(at(51, sized(300_000).prompt('Go'))).toBeUndefined();
    expect(wordsOf(at(51))).toMatch(/expires in 9m\. Compacting now costs \$0\.\d+, and resuming cold \$2\.40/);
  });

  test("waits for the client's own idle compaction unless that is off", () => {
    const isDue = (minutes, client = {}) =>
      adviceOf('expiring', sized(300_000, { version: '2.1.358' }), { minutes, client }).dueAt !== undefined;
    expect([isDue(51), isDue(56), isDue(58), isDue(51, { idleCompaction: false })]).toEqual([false, false, true, true]);
  });

  test('makes a cold conversation notify only once the user is back', () => {
    const cold = (presentAt) => adviceOf('cold', sized(300_000), { minutes: 90, presentAt });
    expect(cold(START).dueAt).toBeUndefined();
    expect(cold(START + 90 * MINUTE).dueAt).toBe(START + 90 * MINUTE);
    expect(wordsOf(cold())).toMatch(/next send costs \$2\.40.*A fresh start: \$0\.16/);
    expect(commandsOf(cold())).toEqual(['/compact', '/clear']);
  });

  test('sets a timer for each moment at which the advice changes, and then none', () => {
    const next = (minutes) => nextChangeAt(situationOf(sized(300_000), { minutes }));
    expect([next(0), next(50), next(61)]).toEqual([START + 50 * MINUTE, START + 60 * MINUTE + 1, undefined]);
  });
});

describe('a conversation that sits at 570k of a 1M window is told to compact', () => {
  const quietHistory = { lengths: Array.from({ length: 500 }, (_, index) => 1 + (index % 25)) };

  describe.each(['opus-5-6', 'sonnet-5-6', 'fable-5-2', 'haiku-5-5', 'opus-4-6'])('on %s', (name) => {
    test.each([
      ['as it gets there', {}, {}],
      ['at start-up', { watchingSince: START + 4 * MINUTE }, { minutes: 4 }],
      [
        'at start-up with a history of short conversations',
        { watchingSince: START + MINUTE },
        { minutes: 1, habits: quietHistory },
      ],
      ['in the middle of a turn', {}, { busy: true }],
    ])('%s', (_, hearing, options) => {
      const transcript = sized(570_000, { model: `claude-${name}`, version: '2.1.358' });
      expect(listener(hearing)(transcript, options)).toBe('payback');
      const advice = adviceOf('payback', transcript, options);
      expect(wordsOf(advice)).toMatch(
        /^Compact this conversation from 570k tokens.*It saves \$0\.\d+ a request and pays back/,
      );
      expect(commandsOf(advice)).toEqual(['/compact']);
    });
  });

  test('also in the status bar when its price is unknown', () => {
    expect(adviceOf('payback', sized(570_000, { model: 'claude-nova-9' }))).toMatchObject({ warning: true });
  });
});

test("a payback depends on the user's own conversations", () => {
  const short = { lengths: Array(200).fill(26) };
  expect(requestsLeft(23, short)).toBe(3);
  expect(requestsLeft(1000)).toBe(100);
  expect(adviceOf('payback', sized(300_000))).toBeDefined();
  expect(adviceOf('payback', sized(300_000), { habits: short })).toBeUndefined();
});

test('near the limit, the room is given in tokens and requests', () => {
  const near = (size, client = {}) => adviceOf('nearLimit', sized(size, { model: 'claude-haiku-4-5' }), { client });
  expect(near(150_000)).toBeUndefined();
  expect(wordsOf(near(160_000))).toMatch(
    /^(7|6\.\d)k tokens are left before auto-compaction\. That is about [67] requests/,
  );
  expect(near(160_000, { autoCompactOff: true })).toBeUndefined();
  expect(wordsOf(near(195_000, { autoCompactOff: true }))).toContain('before the context is full');
});

test('cold subagents are priced, and notify only when large', () => {
  const withAgents = (...sizes) => {
    const transcript = sized(45_000);
    for (const [index, size] of sizes.entries()) transcript.records.push(...largeSubagent(`a${index}`, size).records);
    return transcript;
  };
  expect(adviceOf('subagents', withAgents(120_000), { minutes: 4 })).toBeUndefined();
  const small = adviceOf('subagents', withAgents(120_000, 9000), { minutes: 6 });
  expect(wordsOf(small)).toMatch(/^A large subagent .* 120k tokens/);
  expect(small.dueAt).toBeUndefined();
  const large = adviceOf('subagents', withAgents(300_000, 300_000), { minutes: 6 });
  expect(wordsOf(large)).toMatch(/2 large subagents.*600k tokens: \$3\.00/);
  expect(large.dueAt).toBe(START + 5 * MINUTE);
});

test('a costly miss gives its cause, price and remedy for five minutes', () => {
  const missed = sized(300_000).wait(7200).prompt('Back').reply('Hello.', { write: 300_100 });
  expect(wordsOf(adviceOf('miss', missed))).toMatch(/\$2\.34 extra\. Cause: expiry.*\/compact before a break/);
  expect(adviceOf('miss', missed, { minutes: 5 })).toBeUndefined();
});
