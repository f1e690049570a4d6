import type { Random } from './random';

const VERBS = ['load', 'validate', 'update', 'format', 'merge', 'apply', 'cancel', 'render'];
const FIELDS = ['total', 'status', 'currency', 'createdAt', 'quantity', 'region', 'version'];

const REQUESTS = [
  'The NOUN is wrong after a page reload. Find out why and fix it.',
  'Add tests for an empty NOUN, then make them pass.',
  'Two places validate a NOUN. Keep one.',
  'Why is loading a NOUN slow? Measure before you change anything.',
  'Show a clear message when saving the NOUN fails.',
  'Run the whole suite, and fix what the NOUN change broke.',
  'The NOUN form overflows on a narrow screen. Tidy it up.',
  'Review your changes to the NOUN code for missed edge cases.',
];

const FINDINGS = [
  'The NOUN was read before its update had finished, so the old value won.',
  'I moved the NOUN checks into one function and pointed both callers at it.',
  'A missing NOUN now gives a clear error instead of an empty page.',
  'The tests for the NOUN pass, including two new ones for the empty case.',
  'Each NOUN was fetched once for every row; it is now fetched once.',
  'One NOUN case is still open, and I left a failing test that shows it.',
];

const capital = (word: string) => word[0].toUpperCase() + word.slice(1);
const lines = (count: number, line: () => string) => Array.from({ length: count }, line).join('\n');

export const request = (random: Random, nouns: string[]) => random.pick(REQUESTS).replace('NOUN', random.pick(nouns));

export const findings = (random: Random, nouns: string[], count: number) =>
  lines(count, () => random.pick(FINDINGS).replace('NOUN', random.pick(nouns)));

export const functionName = (random: Random, nouns: string[]) => random.pick(VERBS) + capital(random.pick(nouns));

export function sourceCode(random: Random, nouns: string[], functions: number) {
  return lines(functions, () => {
    const [noun, field] = [random.pick(nouns), random.pick(FIELDS)];
    return [
      `export async function ${functionName(random, nouns)}By${capital(field)}(id, options = {}) {`,
      `  const ${noun} = await store.${noun}s.find({ id, limit: ${random.between(1, 500)} });`,
      `  if (!${noun}?.${field}) throw new Error('The ${noun} has no ${field}.');`,
      `  return ${functionName(random, nouns)}({ ...${noun}, ...options });`,
      '}\n',
    ].join('\n');
  });
}

export function testOutput(random: Random, nouns: string[], count: number) {
  const result = () => {
    const name = `${functionName(random, nouns)} keeps the ${random.pick(FIELDS)}`;
    return ` PASS  test/${random.pick(nouns)}.test.js > ${name} (${random.size(1, 400)} ms)`;
  };
  return `${lines(count, result)}\n\nTests  ${count} passed`;
}

export function serverLog(random: Random, nouns: string[], count: number) {
  return lines(count, () => {
    const path = `/api/${random.pick(nouns)}s/${random.between(100, 9999)}`;
    return JSON.stringify({ level: 'info', path, status: random.pick([200, 200, 304, 404]), ms: random.size(2, 900) });
  });
}
