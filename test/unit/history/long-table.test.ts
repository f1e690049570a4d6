import { expect, test } from 'vitest';
import { table } from '../../../src/cli/table';

test('a long table has one heading, every row, and columns as wide as its widest cells', () => {
  const rows = Array.from({ length: 450 }, (_, index) => [index === 300 ? 'the widest name' : 'name', String(index)]);
  const lines = table(['Name', 'Count'], rows).split('\n');
  expect(lines).toHaveLength(454);
  expect(new Set(lines.map((line) => line.length)).size).toBe(1);
  expect(lines.slice(3, -1).map((line) => Number(/\d+/.exec(line)[0]))).toEqual([...rows.keys()]);
});
