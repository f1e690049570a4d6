import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { ROOT } from '../support/build';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const placeholders = (text) => (text.match(/\{\d+\}/g) ?? []).sort();
const CALL = /\bt\(\s*('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")?/g;

/** The command line is in English only. */
const calls = readdirSync(join(ROOT, 'src'), { recursive: true })
  .filter((path) => /\.tsx?$/.test(path) && !path.startsWith('cli'))
  .flatMap((path) => [...read(join('src', path)).matchAll(CALL)].map(([, literal]) => ({ path, literal })));

test('every message is a literal, so that it can be found', () => {
  expect(calls.filter(({ literal }) => !literal)).toEqual([]);
});

test('the Korean bundle has every message, no other, and the same placeholders', () => {
  const korean = JSON.parse(read('media/l10n/bundle.l10n.ko.json'));
  const messages = new Set(calls.map(({ literal }) => runInNewContext(literal)));
  expect(Object.keys(korean).sort()).toEqual([...messages].sort());
  for (const message of messages) expect(placeholders(korean[message]), message).toEqual(placeholders(message));
});

test.each(['package.nls.json', 'package.nls.ko.json'])('%s has every text of the manifest, and no other', (path) => {
  const used = new Set([...read('package.json').matchAll(/"%([\w.]+)%"/g)].map(([, key]) => key));
  expect(Object.keys(JSON.parse(read(path))).sort()).toEqual([...used].sort());
});
