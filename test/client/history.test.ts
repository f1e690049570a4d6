import { expect } from 'vitest';
import { test } from '../support/client-fixtures';
import { runCli } from '../support/gauge';
import { toolUse } from '../support/stand-in';

test("the report of the real client's transcript equals its cost", async ({ api, claude, scratch }) => {
  const file_path = scratch.write('a.txt', 'Some text');
  for (let step = 0; step < 60; step++) {
    const usage = { input: 3, output: 50, read: 30_000 + 500 * step, write1h: 500 };
    api.script({ blocks: [toolUse('Read', { file_path })], usage });
  }
  const { result } = await claude.oneShot('Read it often', { args: ['--allowedTools', 'Read'] });

  const { totals } = runCli(scratch, ['report', '--json']).json();
  expect(totals.requests).toBe(61);
  expect(totals.usd + totals.notItemisedUsd).toBeCloseTo(result.total_cost_usd, 3);
});
