import { Thread } from '../../core/conversation/thread';
import type { ModelTable } from '../../core/cost/models';
import { mayHaveExpired } from '../../core/history/outline';
import { type Excerpts, LEAD_IN } from './excerpts';

const UNSET = -1;

/**
 * A thread's `sharedTokens`: what its last cold start found cached. The counts show where that can have been, and the
 * few records there decide. Nothing when they follow a rewind, which leads back to what was not read.
 */
export function sharedTokensIn(excerpts: Excerpts, models: ModelTable): number | undefined {
  const { requests } = excerpts;
  for (let index = requests.length - 1; index >= 0; index--) {
    if (index && !mayHaveExpired(requests, index)) continue;
    const thread = new Thread({ models });
    const start = excerpts.offsetOf(index - LEAD_IN);
    excerpts.read(start, (requests[index]?.offset ?? 0) + 1, (record) => {
      thread.cache.sharedTokens = UNSET;
      thread.add(record, 0);
    });
    if (start && thread.requests.at(-1)?.step?.rewound) return undefined;
    if (thread.cache.sharedTokens !== UNSET) return thread.cache.sharedTokens;
  }
  return 0;
}
