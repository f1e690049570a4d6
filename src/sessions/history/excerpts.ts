import type { LoggedCall } from '../../core/history/call-table';
import { mainRequestsOf } from '../../core/history/outline';
import type { TranscriptRecord } from '../../core/transcript/events';
import { recordsIn } from './records';
import type { DigestedFile } from './refresh';

type Sink = (record: TranscriptRecord) => void;

/** A request is judged against the one before, whose start and tier are told by the ones before that. */
export const LEAD_IN = 3;

/** Parses chosen parts of a main transcript, which its digest helps to find. */
export class Excerpts {
  readonly requests: LoggedCall[];
  private readonly byId: Map<string, LoggedCall>;

  constructor(
    private readonly descriptor: number,
    readonly file: DigestedFile,
  ) {
    this.byId = mainRequestsOf(file.digest.calls);
    this.requests = [...this.byId.values()];
  }

  /** Where a request's first line starts. The first request stands for the file's start. */
  offsetOf(index: number): number {
    return index > 0 ? (this.requests[index]?.offset ?? this.file.size) : 0;
  }

  /** The main conversation's lines that start in `[start, end)`, without late copies of earlier responses. */
  read(start: number, end: number, sink: Sink): void {
    recordsIn(this.descriptor, { start, end, size: this.file.size }, (record) => {
      const { event, isSidechain } = record;
      const isCopy = event.kind === 'response' && (this.byId.get(event.call.id)?.offset ?? start) < start;
      if (!isSidechain && !isCopy) sink(record);
    });
  }
}
