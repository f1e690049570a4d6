import * as v from 'valibot';
import { attempt } from '../attempt';

/** What the guard and the editor pass each other, by path from the guard's folder. Both sides use `/` on every system. */
export const GUARD_FILES = {
  /** Its presence says that the folder is ours, and that the guard has not been removed. */
  marker: '.installed-by-context-gauge',
  data: 'data',
  settings: 'data/settings.json',
  plan: 'data/plan.json',
  conversations: 'data/conversations',
  drafts: 'data/drafts',
  users: 'data/users.json',
};

/** The name for a copy of a file that cannot be used. It goes by the file's time, so a second try makes no second copy. */
export const setAsideName = (name: string, modifiedAt: number): string => `${name}.set-aside-${Math.floor(modifiedAt)}`;

/** A file with another number is not read, and one with a higher number is not overwritten. */
export const FORMAT = 1;

export const conversationFile = (sessionId: string, kind: 'facts' | 'request' | 'result'): string =>
  `${GUARD_FILES.conversations}/${sessionId.replace(/[^\w-]/g, '_')}.${kind}.json`;

export const count = v.pipe(v.number(), v.minValue(0), v.maxValue(1e10));
export const time = v.pipe(v.number(), v.minValue(0), v.maxValue(8e15));
export const shortText = v.pipe(v.string(), v.maxLength(2048));

export const fileOf = <Entries extends v.ObjectEntries>(entries: Entries) =>
  v.object({ format: v.literal(FORMAT), ...entries });

/** Gives nothing for text that is not JSON. A byte order mark is passed over. */
export const jsonIn = (text: string): unknown => attempt(() => JSON.parse(text.trim()));

/** A file that is damaged, half written or of another format reads as absent. */
export function validated<Schema extends v.GenericSchema>(
  schema: Schema,
  json: unknown,
): v.InferOutput<Schema> | undefined {
  const result = v.safeParse(schema, json, { abortEarly: true });
  return result.success ? result.output : undefined;
}

export const isNewerFormat = (json: unknown): boolean =>
  v.is(v.object({ format: v.pipe(v.number(), v.gtValue(FORMAT)) }), json);
