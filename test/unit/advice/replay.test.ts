import { expect } from 'vitest';
import { entriesOf, replay } from '../../../tools/advice/replay';
import { test } from '../../support/client-fixtures';
import { warmTurn } from '../../support/large-conversation';
import { sized } from './situations';

test('the replay counts notifications, and nets the price of compacting from its saving', ({ scratch }) => {
  const savingOver = (turns) => {
    const transcript = sized(570_000);
    for (let turn = 0; turn < turns; turn++) warmTurn(transcript.wait(60), 570_000);
    const entries = entriesOf(scratch.write(`${turns}.jsonl`, String(transcript)));
    const asItWas = replay(entries);
    expect(asItWas.notifications.map(({ advice }) => advice.kind)).toEqual(['payback']);
    expect(asItWas.activeHours).toBeCloseTo(turns / 60);
    return asItWas.usd - replay(entries, true).usd;
  };
  const savedPerRequest = (savingOver(30) - savingOver(0)) / 30;
  expect(savedPerRequest).toBeCloseTo(525_000 * 0.2e-6, 2);
  expect(savingOver(0)).toBeLessThan(21 * savedPerRequest - 0.1);
});
