import { randomUUID } from 'node:crypto';
import { unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { attempt } from '../../core/attempt';
import {
  type CompactionOutcome,
  type CompactionRequest,
  hasExpired,
  REQUEST_LASTS_MS,
  requestSchema,
  resultSchema,
} from '../../core/guard/compaction';
import { conversationFile, FORMAT } from '../../core/guard/files';
import { guardFolder, readGuardFile, writeGuardFile } from './folder';
import { inspectGuard } from './inspect';
import { readLiveFacts } from './live';

const POLL_MS = 200;

/** Asks a conversation's guard to compact it between turns, and waits for the result. */
export async function requestCompaction(
  configFolder: string,
  sessionId: string,
  signal?: AbortSignal,
  agreedUsd?: number | null,
): Promise<CompactionOutcome> {
  const folder = guardFolder(configFolder);
  const name = conversationFile(sessionId, 'request');
  const isGuarded = () => readLiveFacts(configFolder, sessionId, Date.now())?.asks === true;
  if (!isGuarded() || inspectGuard(configFolder).presence !== 'installed') return { kind: 'gone' };

  // A click in a second window joins the request that is waiting.
  const waiting = readGuardFile(configFolder, name, requestSchema);
  const request: CompactionRequest =
    waiting && !hasExpired(waiting, Date.now())
      ? waiting
      : { format: FORMAT, id: randomUUID(), at: Date.now(), agreedUsd };
  if (request !== waiting) writeGuardFile(folder, name, request);

  /** False when the guard has taken it, and then its result is on the way. */
  const withdraw = (): boolean =>
    attempt(() => {
      unlinkSync(join(folder, name));
      return true;
    }) ?? false;
  for (;;) {
    await sleep(POLL_MS);
    const result = readGuardFile(configFolder, conversationFile(sessionId, 'result'), resultSchema);
    if (result?.id === request.id) return result.outcome;
    if (signal?.aborted && withdraw()) return { kind: 'cancelled' };
    if (!isGuarded()) {
      withdraw();
      return { kind: 'gone' };
    }
    if (hasExpired(request, Date.now()) && withdraw()) return { kind: 'expired' };
    // The guard took it and never answered, as when it was reloaded meanwhile.
    if (Date.now() - request.at > 2 * REQUEST_LASTS_MS) return { kind: 'gone' };
  }
}
