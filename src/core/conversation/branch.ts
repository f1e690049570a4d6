import { imagesAfter } from '../context/images';
import { type Item, NO_IMAGES, type Request, type Step } from '../context/types';
import { RecentMap } from '../recent-map';
import type { CompactionEvent, TranscriptRecord } from '../transcript/events';

/** How far back a rewind is followed. The client itself rewinds no further than the last compaction. */
const REMEMBERED_RECORDS = 5000;
const MOST_ATTACHED = 50;

/** The context as it stood just after one record. */
interface Place {
  /** Absent when the record hangs from one that is not on record. */
  step: Step | undefined;
  addedCount: number;
  /** Attachments that were hung from here after the conversation had moved on. */
  attached?: Item[];
}

/** A record, and where it stands. */
interface RecordPlace extends Place {
  /** What the record itself added. */
  items: Item[];
  time: number | undefined;
}

const emptyStep = (): Step => ({ from: undefined, reply: [], added: [], images: NO_IMAGES });

/** The branch of the conversation that is in the context: its open step, and the way back for a rewind. */
export class Branch {
  step = emptyStep();
  private isChained = false;
  private readonly places = new RecentMap<string, RecordPlace>(REMEMBERED_RECORDS);

  /** A resume can write history into the file again. A repeated uuid alone does not prove that. */
  isReplay({ uuid, time }: TranscriptRecord): boolean {
    return uuid !== undefined && time !== undefined && this.places.get(uuid)?.time === time;
  }

  remember({ uuid, time }: TranscriptRecord, items: Item[] = []): void {
    if (uuid) this.places.set(uuid, { step: this.step, addedCount: this.step.added.length, items, time });
  }

  /** Adds a record's items to the context. */
  append(record: TranscriptRecord, items: Item[]): void {
    for (const item of items) this.step.added.push(item);
    this.remember(record, items);
  }

  /** An attachment that hangs from an old record may be late, or may open a rewind. Only a prompt after it tells. */
  attach(record: TranscriptRecord, items: Item[]): void {
    const { uuid, parentUuid, time } = record;
    const place = this.placeOf(parentUuid);
    this.append(record, items);
    if (!uuid || !place || place.step === this.step) return;
    const attached = place.step && [...(place.attached ?? []), ...items].slice(-MOST_ATTACHED);
    this.places.set(uuid, { ...place, attached, items, time });
  }

  /** A record that is no context stands where its parent stands, since chains run through it. */
  link({ uuid, parentUuid }: TranscriptRecord): void {
    if (!uuid) return;
    const place = this.placeOf(parentUuid) ?? { step: this.step, addedCount: this.step.added.length };
    this.places.set(uuid, { ...place, items: [], time: undefined });
  }

  /** Opens the step that follows a response. */
  advance({ parentUuid }: TranscriptRecord, from: Request): void {
    this.isChained = Boolean(parentUuid);
    this.step = { from, reply: from.reply, added: [], images: imagesAfter(this.step) };
  }

  /** Moves to a record's parent, and says whether that was a rewind. An unknown parent leaves the context as it is. */
  continueFrom(parentUuid: string | null | undefined): boolean {
    const place = this.placeOf(parentUuid);
    if (!place) return false;
    const { step, addedCount, attached = [] } = place;
    if (!step) this.step.rewound = true;
    if (!step || (step === this.step && !step.added.slice(addedCount).some((item) => item.kind === 'prompt'))) {
      return false;
    }
    // Results of parallel calls hang from their own calls, beside the chain, and stay in the context.
    const added = step.added.filter((item, index) => index < addedCount || item.toolUseId !== undefined);
    this.step = { ...step, added: [...added, ...attached], sending: undefined, rewound: true };
    return true;
  }

  /** Only the preserved records stay. They now stand in the new context, so a child of one is no rewind. */
  compact(compaction: CompactionEvent, restoredFiles: number): void {
    this.step = { ...emptyStep(), compaction, restoredFiles };
    for (const uuid of new Set(compaction.preservedUuids)) {
      const place = this.places.get(uuid);
      for (const item of place?.items ?? []) this.step.added.push(item);
      if (place)
        this.places.set(uuid, { ...place, attached: [], step: this.step, addedCount: Number.POSITIVE_INFINITY });
    }
  }

  /** A null parent starts a new context, unless the file's writer does not chain its records at all. */
  private placeOf(parentUuid: string | null | undefined): Place | undefined {
    if (parentUuid) return this.places.get(parentUuid) ?? { step: undefined, addedCount: 0 };
    return parentUuid === null && this.isChained && this.step.from ? { step: emptyStep(), addedCount: 0 } : undefined;
  }
}
