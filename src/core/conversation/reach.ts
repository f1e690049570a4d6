import type { Thread } from './thread';

/**
 * Whether the thread's figures can depend on more than the file's opening and its last `RECENT_REQUESTS` steps: after
 * a compaction or a rewind, and when the system prompt or tools change. A reader that skipped the rest must read it.
 */
export function needsWholeFile({ step: { from, rewound, sending } }: Thread): boolean {
  return !from || Boolean(rewound) || (sending !== undefined && sending.shapeHash !== from.sent?.shapeHash);
}
