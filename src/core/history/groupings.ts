import type { ModelTable } from '../pricing/models';
import type { Call } from '../transcript/usage';
import type { History, IndexedSession } from './history';
import { blocksOf, dayOf, formatDay, formatMinute, includes, type Period, periodAt } from './periods';

export const GROUPINGS = ['day', 'session', 'project', 'model', 'block'] as const;
export type Grouping = (typeof GROUPINGS)[number];

/** What a row is about. */
export interface Group {
  /** The day, the block's start, the session's id, the project or the model's id. */
  key: string;
  /** Of a day or a block. Absent for requests that have no timestamp. */
  period?: Period;
  /** Of a session. */
  project?: string;
  /** A session's transcript. */
  path?: string;
  /** A model's name for people. */
  name?: string;
}

/** Gives the same object for all calls of one group. */
export type Grouper = (call: Call, session: IndexedSession) => Group;

const UNDATED: Group = { key: 'unknown' };

function once<Key>(create: (key: Key) => Group): (key: Key) => Group {
  const groups = new Map<Key, Group>();
  return (key) => {
    if (!groups.has(key)) groups.set(key, create(key));
    return groups.get(key) as Group;
  };
}

function byPeriod(find: (time: number) => Period | undefined, format: (time: number) => string): Grouper {
  const startingAt = once((start: number) => ({ key: format(start), period: find(start) }));
  let last = UNDATED;
  return ({ time }) => {
    if (!time) return UNDATED;
    // Neighbours mostly share a period, and local time is slow to work out.
    if (!last.period || !includes(last.period, time)) last = startingAt(find(time)?.start ?? time);
    return last;
  };
}

export function grouperFor(by: Grouping, { entries }: History, models: ModelTable): Grouper {
  switch (by) {
    case 'day':
      return byPeriod(dayOf, formatDay);
    case 'block': {
      // From the whole history, so that a range of dates does not move them.
      const blocks = blocksOf(entries.map(({ time }) => time));
      return byPeriod((time) => periodAt(blocks, time), formatMinute);
    }
    case 'session': {
      const groupOf = once(({ id, project, path }: IndexedSession) => ({ key: id, project, path }));
      return (_, session) => groupOf(session);
    }
    case 'project': {
      const groupOf = once((key: string) => ({ key }));
      return (_, session) => groupOf(session.project);
    }
    case 'model': {
      const ofKey = once((key: string) => {
        const { name } = models.get(key);
        return { key: name === key ? key : `claude-${key}`, name };
      });
      return (call) => ofKey(models.get(call.model).key);
    }
  }
}
