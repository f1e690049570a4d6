import QuickLRU from 'quick-lru';
import type { TranscriptRecord } from '../transcript/events';
import { NO_IMAGES, type Step } from './history';

/** How far back a rewind is followed. The client itself rewinds no further than the last compaction. */
const REMEMBERED_RECORDS = 10_000;

/** The context as it stood just after one record. */
interface Mark {
  step: Step;
  addedCount: number;
  time: number | undefined;
}

/** The branch of the conversation that is in the context: its open step, and the way back for a rewind. */
export class Branch {
  step: Step = { from: undefined, reply: [], added: [], images: NO_IMAGES };
  private readonly marks = new QuickLRU<string, Mark>({ maxSize: REMEMBERED_RECORDS });

  /** A resume can write history into the file again. A repeated uuid alone does not prove that. */
  isReplay({ uuid, time }: TranscriptRecord): boolean {
    return uuid !== undefined && time !== undefined && this.marks.peek(uuid)?.time === time;
  }

  mark({ uuid, time }: TranscriptRecord): void {
    if (uuid) this.marks.set(uuid, { step: this.step, addedCount: this.step.added.length, time });
  }

  /** A record that is no context stands where its parent stands, since chains run through it. */
  link(record: TranscriptRecord): void {
    const parent = record.parentUuid ? this.marks.peek(record.parentUuid) : undefined;
    if (parent && record.uuid) this.marks.set(record.uuid, { ...parent, time: undefined });
    else this.mark({ ...record, time: undefined });
  }

  /** Moves to the parent of a prompt. A parent that is not on record leaves the branch as it is. */
  continueFrom(parentUuid: string): 'same' | 'rewound' | 'missing' {
    const mark = this.marks.peek(parentUuid);
    if (!mark) return 'missing';
    const { step, addedCount } = mark;
    // Results of parallel calls hang from their own calls, beside the chain, and stay in the context.
    const added = step.added.filter((item, index) => index < addedCount || item.toolUseId !== undefined);
    const dropsPrompt = step.added.slice(addedCount).some((item) => item.kind === 'prompt');
    if (step === this.step && !dropsPrompt) return 'same';
    this.step = { ...step, added, rewound: true };
    return 'rewound';
  }
}
