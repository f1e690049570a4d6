import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { statusOf } from '../../src/core/status';
import { loadConversation } from '../../src/sessions/history/conversation';
import { skim } from '../../src/sessions/history/skim';
import { readConversation } from '../../src/sessions/reader';
import { test } from '../support/client-fixtures';
import { models, runCli } from '../support/gauge';
import { toolUse } from '../support/stand-in';

test("the fast paths read the real client's transcript, and the report equals its cost", async ({
  api,
  claude,
  scratch,
}) => {
  const file_path = scratch.write('a.txt', 'Some text');
  for (let step = 0; step < 60; step++) {
    const usage = { input: 3, output: 50, read: 30_000 + 500 * step, write1h: 500 };
    api.script({ blocks: [toolUse('Read', { file_path })], usage });
  }
  const { result, transcript } = await claude.oneShot('Read it often', { args: ['--allowedTools', 'Read'] });

  const { totals } = runCli(scratch, ['report', '--json']).json();
  expect(totals.requests).toBe(61);
  expect(totals.usd + totals.notItemisedUsd).toBeCloseTo(result.total_cost_usd, 3);

  const lines = readFileSync(transcript, 'latin1').trim().split('\n');
  expect(lines.filter((line) => JSON.parse(line).type === 'assistant' && !skim(line))).toEqual([]);

  const pricing = { models, now: Date.now() };
  const sparse = await loadConversation(transcript, { ...pricing, indexFolder: false, plainBelow: 0 });
  expect(statusOf(sparse, {}, pricing)).toEqual(
    statusOf(readConversation(transcript, { models }).snapshot(), {}, pricing),
  );
});
