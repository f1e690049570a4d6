import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../../support/client-fixtures';
import { plainPdf } from '../../support/pdf';
import { writeWithFolders } from '../../support/scratch';
import { pngBytes } from '../../support/transcript';
import { estimate, startConversation } from './cli-support';

const LINE = 'export const total = items.reduce((sum, item) => sum + item.price, 0);\n';

test('with no conversation it gives tokens and no price', async ({ scratch }) => {
  scratch.write('a.txt', LINE.repeat(50));
  scratch.write('b.pdf', plainPdf(3));
  const { code, rows } = await estimate(scratch, ['a.txt', 'b.pdf', '-', '--json'], { input: [pngBytes(200, 200)] });
  expect(code).toBe(0);
  expect(rows).toMatchObject([
    { path: 'a.txt', kind: 'text', exact: false, addUsd: null, perRequestUsd: null, limits: [] },
    { path: 'b.pdf', kind: 'pdf', pages: 3 },
    { path: '-', kind: 'image', tokens: 64, upper: 64 },
  ]);
  expect(rows[0].tokens).toBeGreaterThan(LINE.length * 10);
  expect(rows[0].upper).toBeGreaterThan(rows[0].tokens);
});

test('the price is a cache write now and a cache read on each later request', async ({ scratch }) => {
  startConversation(scratch);
  scratch.write('a.png', pngBytes(1000, 1000));
  const [row] = (await estimate(scratch, ['a.png', '--json'])).rows;
  expect(row.addUsd).toBeCloseTo(1296 * 8e-6, 9);
  expect(row.perRequestUsd).toBeCloseTo(1296 * 0.2e-6, 9);
  expect((await estimate(scratch, ['a.png'])).stdout).toMatch(/a\.png .* ~1,296 .* 1,296 .* \$0\.010 .* \+\$0\.0003/);
});

test('in a long conversation full of images, one more is priced with the rewrite that it sets off', async ({
  scratch,
}) => {
  startConversation(scratch, { model: 'claude-opus-4-5', images: 100 });
  scratch.write('a.png', pngBytes(200, 200));
  scratch.write('a.txt', LINE);
  const rowOf = async (name) => (await estimate(scratch, [name, '--json'])).rows[0];
  const text = await rowOf('a.txt');
  expect(text.addUsd).toBeCloseTo(text.tokens * 10e-6, 9);
  expect((await rowOf('a.png')).addUsd).toBeGreaterThan(0.25);
});

test("the tokenizer is the conversation's, unless a model is named", async ({ scratch }) => {
  startConversation(scratch, { model: 'claude-haiku-4-5-20251001' });
  scratch.write('a.png', pngBytes(1920, 1080));
  const run = (...args) => estimate(scratch, ['a.png', '--json', ...args]);
  expect((await run()).rows[0].tokens).toBe(1560);
  expect((await run('--model', 'sonnet')).rows[0]).toMatchObject({ tokens: 2691, model: 'claude-sonnet-5-6' });
  const unknown = await run('--model', 'claude-next-9');
  expect(unknown.rows[0]).toMatchObject({ tokens: 2691, addUsd: null });
  expect(unknown.stderr).toContain('not a known model');
});

test('a folder has a total, and says what is skipped, cut or too much for the context', async ({ scratch }) => {
  startConversation(scratch, { model: 'claude-opus-4-5', tokens: 150_000 });
  scratch.write('src/long.ts', LINE.repeat(2000));
  scratch.write('src/short.ts', LINE);
  scratch.write('src/tool.bin', Buffer.alloc(10));
  const { code, stdout, stderr } = await estimate(scratch, ['src']);
  expect(code).toBe(0);
  expect(stdout).toContain('Total, 2 files');
  expect(stdout).toMatch(/long\.ts: Read would cut it to about the first \d\d%.* 2,000-character preview/);
  expect(stdout).toMatch(/Added whole, it may/);
  expect(stderr).toMatch(/^Skipped src.tool\.bin: binary/);
});

test("Claude Code's settings move its limits", async ({ scratch }) => {
  scratch.write('long.ts', LINE.repeat(2000));
  const settings = { bashOutputMaxChars: 145_000, env: { CLAUDE_CODE_FILE_READ_MAX_OUTPUT_TOKENS: '140000' } };
  writeWithFolders(join(scratch.config, 'settings.json'), JSON.stringify(settings));
  expect((await estimate(scratch, ['long.ts', '--json'])).rows[0].limits).toEqual([]);
});

test.for([
  [['missing.txt'], 'missing.txt: no such file or folder'],
  [['tool.bin'], 'tool.bin: binary'],
  [['korean.txt'], 'korean.txt: not UTF-8'],
  [['huge.txt'], 'huge.txt: too large: the limit is 64 MB'],
  [[], 'name a file or folder'],
  [['tool.bin', '--allow-billed'], 'goes with --exact'],
  [['--exactly'], 'Unknown option'],
])('%j exits 2 with one line', async ([args, message], { scratch }) => {
  scratch.write('tool.bin', Buffer.alloc(10));
  scratch.write('korean.txt', Buffer.from('bec8b3e7', 'hex'));
  truncateSync(scratch.write('huge.txt', 'text'), 64 * 2 ** 20 + 1);
  const { code, stdout, stderr } = await estimate(scratch, [...args, '--json']);
  expect({ code, stdout, lines: stderr.trimEnd().split('\n') }).toEqual({
    code: 2,
    stdout: '',
    lines: [expect.stringContaining(message)],
  });
});

test('a refused file does not hide the others', async ({ scratch }) => {
  scratch.write('a.txt', LINE);
  expect(await estimate(scratch, ['gone', 'a.txt', '--json'])).toMatchObject({ code: 2, rows: [{ path: 'a.txt' }] });
});

test('endless standard input is refused', async ({ scratch }) => {
  const endless = (function* () {
    for (const chunk = Buffer.alloc(2 ** 16, 'y\n'); ; ) yield chunk;
  })();
  expect(await estimate(scratch, ['-'], { input: endless })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('too large'),
  });
});

test.skipIf(process.platform === 'win32')("a file's name cannot command the terminal", async ({ scratch }) => {
  scratch.write('\u001b[2Ja.txt', LINE.repeat(500));
  scratch.write('\u001b[2Jb.bin', Buffer.alloc(1));
  const { stdout, stderr } = await estimate(scratch, ['.']);
  expect(stdout).toContain('[2Ja.txt');
  expect(stdout + stderr).not.toContain('\u001b');
});
