import { resolve } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Snapshot } from '../core/context/state';
import { type PackedReader, packReader, unpackReader } from '../core/conversation/saved';
import type { ModelTable } from '../core/pricing/models';
import { Store, shortNameOf } from './cache';
import { noticeAll, readChunk, readerOf } from './reader';

/** Fewer bytes are read again as quickly as a state is saved. */
const WORTH_SAVING_BYTES = 2 ** 20;

/** A conversation now. The reader's state is saved, so that the next call reads only what was appended. */
export async function loadSnapshot(transcript: string, models: ModelTable): Promise<Snapshot> {
  const path = resolve(transcript);
  const store = new Store<PackedReader>(`${shortNameOf(JSON.stringify(models.overrides))}.state`);
  store.sweep();
  const packed = store.read(path);
  const saved = packed && unpackReader(packed);
  if (saved) noticeAll(saved);
  const reader = saved ?? readerOf(path, { models });
  const { conversation, bytesRead } = reader;
  // The editor's worker has appends to attend to.
  while (readChunk(reader)) await nextTurn();
  const snapshot = reader.conversation.snapshot();
  if (reader.conversation !== conversation || reader.bytesRead - bytesRead > WORTH_SAVING_BYTES)
    store.write(path, packReader(reader));
  return snapshot;
}
