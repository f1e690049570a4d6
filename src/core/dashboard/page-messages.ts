import * as v from 'valibot';
import { ADVICE_KINDS } from '../advice/types';
import { GROUPINGS } from '../history/groupings';
import { MAX_PASTE_CHARACTERS, MAX_PASTE_IMAGES } from './views';

const whole = (min: number, max = 1e9) => v.pipe(v.number(), v.integer(), v.minValue(min), v.maxValue(max));
const text = (maxLength: number) => v.pipe(v.string(), v.maxLength(maxLength));
const time = whole(0, 8e15);
const path = text(32_768);
const tagged = <Type extends string, Entries extends v.ObjectEntries>(type: Type, entries: Entries) =>
  v.object({ type: v.literal(type), ...entries });

const policy = v.variant('kind', [
  v.object({ kind: v.literal('compactAt'), tokens: whole(1) }),
  v.object({ kind: v.literal('clearResults'), keep: whole(0), aboveTokens: whole(0) }),
  v.object({
    kind: v.literal('capOutput'),
    resultCharacters: v.optional(whole(1)),
    responseCharacters: v.optional(whole(1)),
  }),
]);

/** The last `days` local days, or all time when it is 0. */
const historyQuery = { by: v.picklist(GROUPINGS), days: whole(0, 10_000) };

const viewRequest = v.variant('view', [
  v.object({ view: v.picklist(['now', 'timeline', 'cost', 'context', 'subagents']) }),
  v.object({ view: v.literal('savings'), policy }),
  v.object({ view: v.literal('history'), ...historyQuery }),
  v.object({ view: v.literal('explain'), block: v.optional(time) }),
]);

const paste = v.object({
  text: text(MAX_PASTE_CHARACTERS),
  images: v.pipe(
    v.array(v.object({ width: whole(1, 1e6), height: whole(1, 1e6), bytes: whole(0, 1e10) })),
    v.maxLength(MAX_PASTE_IMAGES),
  ),
});

const percent = v.pipe(v.number(), v.minValue(0), v.maxValue(100));

/** Whatever names a file is checked again against what the worker has read. */
const pageMessage = v.variant('type', [
  tagged('ready', {}),
  tagged('show', { request: viewRequest }),
  tagged('openLine', { line: whole(1), agentId: v.optional(path) }),
  tagged('openFile', { path }),
  tagged('openConversation', { path }),
  tagged('followLive', {}),
  tagged('pricePaste', { paste }),
  tagged('takeOffer', {
    path,
    kind: v.picklist(ADVICE_KINDS),
    id: v.picklist(['compact', 'compactFirst', 'clear', 'switchBack']),
    usd: v.nullish(v.number()),
  }),
  tagged('cancelScan', {}),
  tagged('export', { format: v.picklist(['csv', 'json']), ...historyQuery }),
  tagged('notePercent', { block: time, percent: v.optional(percent), at: v.optional(time) }),
  tagged('copy', { text: text(100_000) }),
]);

export type PageMessage = v.InferOutput<typeof pageMessage>;
export type ViewRequest = v.InferOutput<typeof viewRequest>;
export type HistoryQuery = Omit<Extract<ViewRequest, { view: 'history' }>, 'view'>;
export type Paste = v.InferOutput<typeof paste>;

export function readPageMessage(message: unknown): PageMessage | undefined {
  const result = v.safeParse(pageMessage, message, { abortEarly: true });
  return result.success ? result.output : undefined;
}
