import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { deserialize, serialize } from 'node:v8';
import { crc32 } from 'node:zlib';
import type { Snapshot } from '../core/context/state';
import type { Reader } from '../core/conversation/reader';
import { packReader, unpackReader } from '../core/conversation/saved';
import type { ModelTable } from '../core/pricing/models';
import { cachePath, STATE_SUFFIX, shortNameOf, sweepCache, transcriptIn, writeCache } from './cache';
import { attempt } from './disk';
import { noticeAll, readChunk, readerOf } from './reader';

/** Fewer bytes are read again as quickly as a state is saved. */
const WORTH_SAVING_BYTES = 2 ** 20;

/** A file is the transcript's path, a NUL, the state, and the checksum of all that. */
function encode(reader: Reader): Buffer {
  const bytes = Buffer.concat([Buffer.from(`${reader.main.path}\0`), serialize(packReader(reader)), Buffer.alloc(4)]);
  bytes.writeUInt32LE(crc32(bytes.subarray(0, -4)), bytes.length - 4);
  return bytes;
}

function decode(bytes: Buffer, path: string): Reader | undefined {
  const isWhole = bytes.readUInt32LE(bytes.length - 4) === crc32(bytes.subarray(0, -4));
  return isWhole && transcriptIn(bytes) === path
    ? unpackReader(deserialize(bytes.subarray(bytes.indexOf(0) + 1, -4)))
    : undefined;
}

/** A conversation now. The reader's state is saved, so that the next call reads only what was appended. */
export async function loadSnapshot(transcript: string, models: ModelTable): Promise<Snapshot> {
  const path = resolve(transcript);
  const file = cachePath(shortNameOf(path + JSON.stringify(models.overrides)) + STATE_SUFFIX);
  sweepCache();
  const saved = attempt(() => decode(readFileSync(file), path));
  if (saved) noticeAll(saved);
  const reader = saved ?? readerOf(path, { models });
  const { conversation, bytesRead } = reader;
  // The editor's worker has appends to attend to.
  while (readChunk(reader)) await nextTurn();
  const snapshot = reader.conversation.snapshot();
  if (reader.conversation !== conversation || reader.bytesRead - bytesRead > WORTH_SAVING_BYTES)
    writeCache(file, encode(reader));
  return snapshot;
}
