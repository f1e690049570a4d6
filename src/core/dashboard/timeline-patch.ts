import { CATEGORIES, COST_KINDS, type Timeline, type TimelineMark } from '../analysis/types';

const FIELDS = ['time', 'line', 'tokens', 'model', 'prompt', 'tools', 'unpriced'] as const;
const CONTEXT_START = FIELDS.length;
const USD_START = CONTEXT_START + CATEGORIES.length;
const ROW_LENGTH = USD_START + COST_KINDS.length;

/** Where a stack of figures lies in a request's row. */
const STACKS = { context: [CONTEXT_START, USD_START], usd: [USD_START, ROW_LENGTH] } as const;
export type Stack = keyof typeof STACKS;

/** A timeline with one row of numbers a request, in an array that crosses threads without being serialised. */
export interface PackedTimeline {
  rows: Float64Array;
  labels: string[];
  marks: TimelineMark[];
}

/** Each part keeps its first `kept` entries, and `added` replaces the rest. */
export type TimelinePatch = { [Key in keyof PackedTimeline]: { kept: number; added: PackedTimeline[Key] } };

export const NO_TIMELINE: PackedTimeline = { rows: new Float64Array(), labels: [], marks: [] };

export function packTimeline(timeline: Timeline): PackedTimeline {
  const count = timeline.line.length;
  const columns = [
    ...FIELDS.map((field) => timeline[field]),
    ...CATEGORIES.map((category) => timeline.context[category]),
    ...COST_KINDS.map((kind) => timeline.usd[kind]),
  ];
  const rows = new Float64Array(count * ROW_LENGTH);
  columns.forEach((column, offset) => {
    for (let index = 0; index < count; index++) rows[index * ROW_LENGTH + offset] = column[index] ?? 0;
  });
  return { rows, labels: timeline.labels, marks: timeline.marks };
}

function sharedLength<Entry>(a: ArrayLike<Entry>, b: ArrayLike<Entry>, same: (a?: Entry, b?: Entry) => boolean) {
  let length = 0;
  while (length < a.length && length < b.length && same(a[length], b[length])) length++;
  return length;
}

export function diffTimeline(before: PackedTimeline, after: PackedTimeline): TimelinePatch {
  const rows = sharedLength(before.rows, after.rows, Object.is);
  const labels = sharedLength(before.labels, after.labels, Object.is);
  const marks = sharedLength(before.marks, after.marks, (a, b) => JSON.stringify(a) === JSON.stringify(b));
  return {
    rows: { kept: rows, added: after.rows.slice(rows) },
    labels: { kept: labels, added: after.labels.slice(labels) },
    marks: { kept: marks, added: after.marks.slice(marks) },
  };
}

export function patchTimeline(before: PackedTimeline, { rows, labels, marks }: TimelinePatch): PackedTimeline {
  const joined = new Float64Array(rows.kept + rows.added.length);
  joined.set(before.rows.subarray(0, rows.kept));
  joined.set(rows.added, rows.kept);
  return {
    rows: joined,
    labels: before.labels.slice(0, labels.kept).concat(labels.added),
    marks: before.marks.slice(0, marks.kept).concat(marks.added),
  };
}

export const requestCountOf = ({ rows }: PackedTimeline): number => rows.length / ROW_LENGTH;

export function stackAt({ rows }: PackedTimeline, index: number, stack: Stack): Float64Array {
  const [start, end] = STACKS[stack];
  return rows.subarray(index * ROW_LENGTH + start, index * ROW_LENGTH + end);
}

export function totalAt({ rows }: PackedTimeline, index: number, stack: Stack): number {
  let total = 0;
  for (let offset: number = STACKS[stack][0]; offset < STACKS[stack][1]; offset++) {
    total += rows[index * ROW_LENGTH + offset] ?? 0;
  }
  return total;
}

export function requestAt(timeline: PackedTimeline, index: number) {
  const field = (name: (typeof FIELDS)[number]) => timeline.rows[index * ROW_LENGTH + FIELDS.indexOf(name)] ?? 0;
  const label = (name: 'model' | 'prompt' | 'tools') => timeline.labels[field(name)] ?? '';
  return {
    index,
    time: field('time'),
    line: field('line'),
    tokens: field('tokens'),
    usd: field('unpriced') ? null : totalAt(timeline, index, 'usd'),
    model: label('model'),
    prompt: label('prompt'),
    tools: label('tools'),
    marks: timeline.marks.filter((mark) => mark.index === index),
  };
}

export type TimelineRequest = ReturnType<typeof requestAt>;

/** Which layers of a stack any request has. */
export function layersIn({ rows }: PackedTimeline, stack: Stack): boolean[] {
  const [start, end] = STACKS[stack];
  return Array.from({ length: end - start }, (_, layer) => {
    for (let offset = start + layer; offset < rows.length; offset += ROW_LENGTH) if (rows[offset]) return true;
    return false;
  });
}
