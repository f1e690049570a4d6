import { expect, test } from 'vitest';
import { withEditorSettings } from '../../../src/core/guard/editor-settings';
import { DEFAULT_SETTINGS } from '../../../src/core/guard/settings';

const KOREAN = { Send: '보내기' };

/** Editors that share one guard. Calling one gives the guard its choices, and returns the guard's settings. */
function editors() {
  let saved = DEFAULT_SETTINGS;
  return [1, 2].map(() => {
    let before = {};
    return (now, options = {}) => {
      saved = withEditorSettings(saved, { now, before, messages: now.language ? KOREAN : {}, ...options });
      before = now;
      return saved;
    };
  });
}

test("a second editor's defaults, language and empty paste record change nothing", () => {
  const [first, second] = editors();
  const models = { 'claude-opus-5': { input: 1 } };
  const choices = { thresholdUsd: 2, waitSeconds: 9, models, language: 'ko', pastes: { sent: 5, lost: 1 } };
  const chosen = { format: 1, ...choices, messages: KOREAN };

  expect(first(choices)).toEqual(chosen);
  expect(second({ pastes: { sent: 0, lost: 0 } }, { insist: true })).toEqual(chosen);
});

test('a reset in the editor that made the choice gives the default', () => {
  const [first] = editors();
  first({ thresholdUsd: 2, language: 'ko' });

  expect(first({})).toEqual(DEFAULT_SETTINGS);
});

test('the latest choice wins and stays, whichever editor starts', () => {
  const [first, second] = editors();
  const steps = [first({ thresholdUsd: 2 }), second({ thresholdUsd: 3 }), first({ thresholdUsd: 2 }), first({})];

  expect(steps.map(({ thresholdUsd }) => thresholdUsd)).toEqual([2, 3, 3, 3]);
});

test('an earlier choice comes back after the later one is reset, or by installing from its editor', () => {
  const [first, second] = editors();
  first({ thresholdUsd: 2 });
  second({ thresholdUsd: 3 });
  expect(first({ thresholdUsd: 2 }, { insist: true }).thresholdUsd).toBe(2);

  first({});

  expect(second({ thresholdUsd: 3 }).thresholdUsd).toBe(3);
});

test('the longer paste record stays, and follows its own editor when that shortens', () => {
  const [first, second] = editors();
  const record = (sent) => ({ pastes: { sent, lost: 1 } });
  const steps = [first(record(5)), second(record(9)), first(record(6)), second(record(8))];

  expect(steps.map(({ pastes }) => pastes.sent)).toEqual([5, 9, 9, 8]);
});

test('translations are renewed, but not by an editor older than the guard', () => {
  const [first, second] = editors();
  const messages = { ...KOREAN, Stop: '중지' };
  first({ language: 'ko' });

  expect(first({ language: 'ko' }, { messages }).messages).toEqual(messages);
  expect(second({ language: 'ko' }, { isGuardNewer: true }).messages).toEqual(messages);
});
