import type { Random } from '../../../tools/demo/random';

const NOTABLE_KEYS = [
  'type',
  'message',
  'usage',
  'id',
  'model',
  'timestamp',
  'isSidechain',
  'agentId',
  'output_tokens',
];
const DECOY_USAGE = { input_tokens: 7777, output_tokens: 7777 };
const DECOYS = [
  ...['assistant', 'user', 'cost-state', 'msg_decoy', 'é', '2020-01-01T00:00:00Z', '', 5, -0.5, true, null, [], {}],
  DECOY_USAGE,
  { id: 'msg_decoy', model: 'claude-opus-4-1', usage: DECOY_USAGE },
  { type: 'assistant', message: { id: 'msg_decoy', usage: DECOY_USAGE } },
  [[[[[[[[{ usage: DECOY_USAGE }]]]]]]]],
  '"},"usage":{"output_tokens":7777}}\\',
];

export const ODDITIES = ['space', 'order', 'escape', 'repeat', 'number', 'decoy'] as const;

/** Writes a value as valid JSON, with each of some oddities at a `rate`. Repeated keys can change what it means. */
export function respell(value: unknown, random: Random, oddities: string[], rate: number): string {
  const is = (oddity: string) => oddities.includes(oddity) && random.chance(rate);
  const gap = () => (is('space') ? random.pick([' ', '\t', '\r', '  ']) : '');
  const escaped = (unit: string) => {
    const code = unit.charCodeAt(0).toString(16).padStart(4, '0');
    return `\\u${random.chance(0.5) ? code : code.toUpperCase()}`;
  };
  const string = (text: string) => {
    if (!is('escape')) return JSON.stringify(text);
    const share = random.pick([0.1, 0.5, 1]);
    return `"${text.replace(/[\s\S]/g, (unit) => (random.chance(share) ? escaped(unit) : JSON.stringify(unit).slice(1, -1)))}"`;
  };
  const write = (part: unknown, depth: number): string => {
    if (typeof part === 'string') return string(part);
    if (Number.isInteger(part) && part && is('number')) {
      return random.pick([`${part}.0`, `${part}e0`, `${part}0E-1`, `${part}.000e+00`]);
    }
    if (typeof part !== 'object' || !part) return JSON.stringify(part);
    if (Array.isArray(part)) return `[${part.map((entry) => gap() + write(entry, depth + 1) + gap()).join(',')}]`;
    const members = Object.entries(part).filter(([, member]) => member !== undefined);
    const insert = (member) => members.splice(random.between(0, members.length), 0, member);
    if (depth < 4 && is('repeat')) insert([random.pick(NOTABLE_KEYS), random.pick(DECOYS)]);
    if (depth < 4 && is('decoy')) insert([random.pick(['toolUseResult', 'input', 'usagé']), random.pick(DECOYS)]);
    if (is('order')) for (let turns = members.length; turns > 0; turns--) insert(members.shift());
    return `{${members.map(([key, member]) => `${gap()}${string(key)}${gap()}:${gap()}${write(member, depth + 1)}${gap()}`).join(',')}}`;
  };
  return gap() + write(value, 0) + gap();
}

/** A line as crashes, two writers and editors leave it. Some of these happen to stay valid. */
export function damage(line: string, other: string, random: Random): Buffer {
  const bytes = Buffer.from(line);
  const at = random.between(0, bytes.length);
  const [before, after] = [bytes.subarray(0, at), bytes.subarray(at)];
  const stray = Buffer.from(random.pick([...'"\\{}[],:0-.e \t\0\u001fÿ']), 'latin1');
  return Buffer.concat(
    random.pick([
      [before],
      [after],
      [before, Buffer.from(other)],
      [bytes, Buffer.from(other)],
      [before, Buffer.from(other).subarray(random.between(0, other.length))],
      [before, stray, after],
      [before, stray, after.subarray(1)],
      [before, after.subarray(1)],
      [Buffer.from('\ufeff'), bytes],
    ]),
  );
}
