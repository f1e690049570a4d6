import type { ThreadState } from '../context/state';
import type { Step } from '../context/types';
import type { TranscriptRecord } from '../transcript/events';

/** Whether a thread is in the middle of a turn, and when things last happened in it. */
export class Activity {
  state: ThreadState['activity'] = 'idle';
  lastPromptAt: number | undefined;
  lastEventAt: number | undefined;
  private sentAt: number | undefined;
  private lastInputAt: number | undefined;

  /** `step` already holds the record. */
  see({ event, time }: TranscriptRecord, step: Step): void {
    if (event.kind === 'other') return;
    this.lastEventAt = time ?? this.lastEventAt;
    if (event.kind === 'response')
      this.state = step.reply.some((item) => item.kind === 'toolCall') ? 'working' : 'idle';
    else if (event.kind === 'requestFailed') this.state = 'idle';
    else if (event.kind === 'request') {
      this.sentAt = time;
      this.state = 'working';
    } else if (event.kind === 'user') {
      const { origin } = event;
      this.lastInputAt = time ?? this.lastInputAt;
      if (origin === 'prompt') this.lastPromptAt = time ?? this.lastPromptAt;
      if (origin === 'prompt' || origin === 'results') this.state = 'working';
      else if (origin === 'interrupt' || origin === 'local') this.state = 'idle';
    }
  }

  /** When the request that was answered at `time` started: by the client's own record of it, or else its last input. */
  answered(time: number | undefined, wasRecorded: boolean): number {
    const askedAt = (wasRecorded ? this.sentAt : undefined) ?? this.lastInputAt ?? time ?? 0;
    this.lastInputAt = undefined;
    return Math.min(askedAt, time ?? askedAt);
  }
}
