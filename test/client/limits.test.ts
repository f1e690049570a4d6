import { expect } from 'vitest';
import { becomesPreview, previewOf, readOutcome } from '../../src/core/estimate/files/client-limits';
import { readNotebook } from '../../src/core/estimate/files/notebook';
import { test } from '../support/client-fixtures';
import { toolUse } from '../support/stand-in';

const lines = (count) => `${'x'.repeat(49)}\n`.repeat(count);

/** What the model is given for each call, by the real client. */
async function resultsOf({ api, claude }, calls) {
  api.script(...calls.map((call) => ({ blocks: [call] })));
  await claude.oneShot('Go');
  const blocks = api
    .requests()
    .at(-1)
    .body.messages.flatMap(({ content }) => content);
  return blocks.filter(({ type }) => type === 'tool_result').map(({ content }) => content[0].text ?? content);
}

test("the rule for previews is the client's", async ({ api, claude, scratch }) => {
  const texts = [lines(600), `${lines(600)}x`, '한글 '.repeat(9000)];
  const calls = texts.map((text, index) =>
    toolUse('Bash', { command: `cat '${scratch.write(`${index}.txt`, text)}'` }),
  );
  const results = await resultsOf({ api, claude }, calls);
  const sizes = texts.map((text) => ({ characters: text.length, bytes: Buffer.byteLength(text), tokens: 0 }));
  expect(results.map((result) => result.startsWith('<persisted-output>'))).toEqual([false, true, true]);
  expect(sizes.map((size) => becomesPreview('Bash', size))).toEqual([false, true, true]);
  for (const index of [1, 2]) expect(results[index]).toContain(`:\n${previewOf(texts[index])}\n...`);
});

test("the rules for Read are the client's", async ({ api, claude, scratch }) => {
  api.countTokens = () => 42_500;
  const notebooks = [10_000, 10_001].map((size) =>
    JSON.stringify({
      metadata: {},
      cells: [{ cell_type: 'code', source: 'x', outputs: [{ output_type: 'stream', text: 'y'.repeat(size) }] }],
    }),
  );
  const files = { 'long.txt': lines(2000), 'huge.txt': lines(5243), 'a.ipynb': notebooks[0], 'b.ipynb': notebooks[1] };
  const calls = Object.entries(files).map(([name, text]) => toolUse('Read', { file_path: scratch.write(name, text) }));
  const [long, huge, whole, cut] = await resultsOf({ api, claude }, calls);

  expect(long.split('\n').length / 2000).toBeCloseTo(readOutcome({ bytes: 100_000, tokens: 42_500 }).share);
  expect(huge).toContain('exceeds maximum allowed size');
  expect(readOutcome({ bytes: files['huge.txt'].length, tokens: 0 }).kind).toBe('refused');
  expect(whole).toBe(readNotebook(notebooks[0]).text.trimEnd());
  expect(cut).toContain('too large');
  expect(readNotebook(notebooks[1]).outputsLeftOut).toBe(true);
});
