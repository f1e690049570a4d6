import { Base } from '../estimate/base';
import { Estimator } from '../estimate/estimator';
import { Recent } from '../estimate/recent';
import { Ledger } from '../pricing/ledger';
import { ModelTable } from '../pricing/models';
import { Tally } from '../pricing/tally';
import { RecentMap } from '../recent-map';
import { Cursor } from '../transcript/cursor';
import { LineSplitter } from '../transcript/lines';
import { Titles } from '../transcript/titles';
import { Activity } from './activity';
import { Branch } from './branch';
import { CacheTracker } from './caches';
import { Conversation } from './conversation';
import { ItemReader } from './items';
import { Reader } from './reader';
import { RequestLog } from './request-log';
import { PrefixWatch } from './shapes';
import { Thread } from './thread';

// biome-ignore format: one list
const CLASSES: object[] = [
  Reader, Cursor, LineSplitter, Conversation, Titles, Ledger, Tally, ModelTable, RecentMap, Thread, Activity, Branch,
  CacheTracker, PrefixWatch, ItemReader, RequestLog, Estimator, Base, Recent,
].map(({ prototype }) => prototype);

/** A structured clone keeps all of a reader but its classes. This lists each instance, the reader first, with its class. */
export type PackedReader = Map<object, number>;

const isList = (value: object): boolean => Array.isArray(value) || ArrayBuffer.isView(value);

/** Lists, and the values of a `RecentMap`, hold most of the state and only plain data, so they are not searched. */
export function packReader(reader: Reader): PackedReader {
  const instances: PackedReader = new Map();
  const search = (value: unknown): void => {
    if (typeof value !== 'object' || !value || isList(value) || instances.has(value)) return;
    if (value instanceof Cursor) value.dropUnended();
    const isCollection = value instanceof Map || value instanceof Set;
    const index = CLASSES.indexOf(Object.getPrototypeOf(value));
    if (index >= 0) instances.set(value, index);
    else if (!isCollection && value.constructor !== Object)
      throw new Error(`${value.constructor.name} cannot be saved`);
    if (!(value instanceof RecentMap)) (isCollection ? value : Object.values(value)).forEach(search);
  };
  search(reader);
  return instances;
}

export function unpackReader(instances: PackedReader): Reader {
  for (const [instance, index] of instances) Object.setPrototypeOf(instance, CLASSES[index] ?? null);
  return instances.keys().next().value as Reader;
}
