import type { TranscriptRecord } from '../transcript/events';

/** Watches part of a transcript for records whose effect depends on a record outside that part. */
export class LooseEnds {
  private readonly placed = new Set<string | undefined>();

  /** Give it every record, in order. */
  isLoose({ event, uuid, parentUuid }: TranscriptRecord): boolean {
    const { placed } = this;
    const hasParent = !parentUuid || placed.has(parentUuid);
    const isMessage = ['response', 'user', 'attachment', 'compaction', 'resultsCleared'].includes(event.kind);
    // A record that is no context stands where its parent stands, and matters only once a prompt hangs from it.
    if (isMessage || hasParent) placed.add(uuid);
    if (event.kind === 'compaction') return event.preservedUuids.some((kept) => !placed.has(kept));
    return event.kind === 'user' && event.origin !== 'results' && event.origin !== 'summary' && !hasParent;
  }
}
