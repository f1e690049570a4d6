import { expect } from 'vitest';
import { measureBlock, measureShape, tokensOf } from '../../src/core/tokens/measure';
import { readBlocks } from '../../src/core/transcript/blocks';
import { readRecord } from '../../src/core/transcript/parse';
import { test } from '../support/client-fixtures';
import { models, runCli } from '../support/gauge';
import { toolUse } from '../support/stand-in';

function tokensIn(content, model) {
  const blocks = readBlocks(content).flatMap((block) =>
    block.type === 'toolResult' ? [block, ...block.content.filter(({ type }) => type === 'image')] : [block],
  );
  return blocks.reduce((sum, block) => sum + tokensOf(measureBlock(block), models.get(model).tokenizer), 0);
}

/** Counts what the client really sent with the gauge's own weights, so an error is content missed or counted twice. */
const counted =
  (...blocks) =>
  ({ model, system, tools, messages }) => {
    const { event: shape } = readRecord({ type: 'api-request-shape', shape: { system, tools } });
    const base = tokensOf(measureShape(shape), models.get(model).tokenizer);
    const write1h = messages.reduce((sum, { content }) => sum + tokensIn(content, model), base);
    return { blocks, usage: { input: 0, write1h, output: tokensIn(blocks, model) } };
  };

const said = (text) => ({ type: 'text', text });
const lines = (count) => Array.from({ length: count }, (_, n) => `export const value${n} = compute(${n});\n`).join('');

test('the gauge foresees what the real client sends', async ({ api, claude, scratch }) => {
  const read = (name, content) => toolUse('Read', { file_path: scratch.write(name, content) });
  scratch.write('CLAUDE.md', 'Keep answers short.\n'.repeat(200));
  api.script(
    counted(read('a.ts', lines(300)), read('b.ts', lines(100))),
    counted(toolUse('Bash', { command: 'seq 20000' })),
    counted(toolUse('ToolSearch', { query: 'select:NotebookEdit,WebFetch' })),
  );
  api.defaults.turn = counted(said('Done.'));
  api.defaults.compaction = { blocks: [`<summary>${'The files were read. '.repeat(300)}</summary>`] };
  const panel = claude.panel({ args: ['--model', 'claude-opus-5-6', '--allowedTools', 'Read,Bash'] });

  for (const prompt of [
    'Read these',
    '/effort low',
    '한국어로 설명해 주세요. '.repeat(50),
    '/compact',
    'Go on',
    '/model claude-sonnet-4-6',
    'Again',
    'Once more',
  ]) {
    await panel.prompt(prompt);
  }
  await panel.close();

  const { stdout } = runCli(scratch, ['backtest', await panel.transcript(), '--json']);
  const rows = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(rows.map((row) => row.kind).join()).toMatch(/^first,(ordinary,){4}compacted,switched,ordinary$/);
  for (const { kind, predicted, upper, actual } of rows) {
    const allowed = { ordinary: 60, switched: 0.05 * actual }[kind] ?? 0.01 * actual;
    expect(Math.abs(predicted - actual), kind).toBeLessThan(allowed);
    expect(upper).toBeGreaterThanOrEqual(actual);
  }
});
