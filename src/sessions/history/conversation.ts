import { statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Snapshot } from '../../core/conversation/state';
import type { SessionCost } from '../../core/cost/ledger';
import type { ModelTable } from '../../core/cost/models';
import { priceCall } from '../../core/cost/price';
import type { Pricing } from '../../core/cost/quote';
import { Tally } from '../../core/cost/tally';
import { Entries } from '../../core/history/entries';
import { gapOf } from '../../core/history/gaps';
import type { Session } from '../../core/history/history';
import { filesOf } from '../files';
import { readConversation } from '../reader';
import { withFile } from '../tail';
import { digestsOf, type ScanOptions } from './digests';
import { Excerpts } from './excerpts';
import type { DigestedFile } from './refresh';
import { readSparsely } from './sparse';

/** Below this, parsing every line is as quick. */
const WORTH_INDEXING = 2 ** 21;

export interface LoadOptions extends Pricing, ScanOptions {
  /** The size in bytes from which a conversation is not read plainly. */
  plainBelow?: number;
}

function costOf(session: Session, models: ModelTable): SessionCost {
  const tally = new Tally();
  new Entries([session]).forEach((call) => {
    tally.add(call, priceCall(call, models));
  });
  const totals = tally.totals();
  return { ...totals, notItemisedUsd: totals.unpricedRequests ? 0 : (gapOf(session, models)?.usd ?? 0) };
}

/**
 * A snapshot whose status at `now` is the one that `readConversation` gives, for a fraction of the reading. It is for
 * that status alone: of a large conversation it lists no subagents, and does not count bad lines or old images.
 */
export async function loadConversation(path: string, options: LoadOptions): Promise<Snapshot> {
  const { models, plainBelow = WORTH_INDEXING } = options;
  const plainly = () => readConversation(path, { models }).snapshot();
  const files = filesOf(resolve(path));
  const bytes = files.reduce((sum, file) => sum + (statSync(file.path, { throwIfNoEntry: false })?.size ?? 0), 0);
  if (bytes < plainBelow || files[0]?.source.role !== 'main') return plainly();

  const [results] = await digestsOf([{ folder: dirname(files[0].path), files, complete: false }], options);
  const digested = files
    .map((file) => results?.get(file.path))
    .filter((file): file is DigestedFile => !(file instanceof Error));
  const [main] = digested;
  // The plain reader says what is wrong with a file that cannot be read, or holds no response.
  if (main?.source.role !== 'main' || !main.digest.calls.ids.length) return plainly();
  const snapshot = withFile(path, (descriptor) => readSparsely(new Excerpts(descriptor, main), options));
  return {
    ...snapshot,
    subagents: [],
    badLines: undefined,
    cost: costOf({ id: '', project: '', path, files: digested }, models),
  };
}
