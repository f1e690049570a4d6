import { supersedes } from '../transcript/usage';
import { type CallTable, COLUMN, COLUMNS, callAt, type LoggedCall, rowsOf } from './call-table';
import type { IndexedSession, SessionFile } from './history';

/** `row` is the call's place in the file's digest. The call's id is left empty. */
export type EntryVisitor = (call: LoggedCall, session: IndexedSession, file: SessionFile, row: number) => void;

/** A slot of the hash table: the id's fingerprint, and the number of the first row that had it, plus one. */
const SLOT = 3;

/** Each response of some sessions once, at its largest output, in the first place where it stands. */
export class Entries {
  length = 0;
  /** By a row's number, counted through all the files. */
  private readonly isCopy: Uint8Array;
  private readonly fuller = new Map<number, LoggedCall>();

  constructor(private readonly sessions: IndexedSession[]) {
    const tables = sessions.flatMap(({ files }) => files.map(({ digest }) => digest.calls));
    const total = tables.reduce((sum, table) => sum + rowsOf(table), 0);
    const slots = new Int32Array(SLOT * 2 ** Math.ceil(Math.log2(total * 1.5 + 1)));
    const tableOf = new Int32Array(total);
    const starts: number[] = [];
    this.isCopy = new Uint8Array(total);
    let start = 0;
    tables.forEach((table, index) => {
      starts.push(start);
      tableOf.fill(index, start, start + rowsOf(table));
      for (let row = 0; row < rowsOf(table); row++) {
        const first = claim(slots, table.numbers, row, start + row);
        if (first === start + row) this.length++;
        else {
          const owner = tableOf[first] as number;
          const known = this.fuller.get(first) ?? callAt(tables[owner] as CallTable, first - (starts[owner] as number));
          const copy = callAt(table, row);
          if (supersedes(copy, known))
            this.fuller.set(first, { ...copy, offset: known.offset, agentId: known.agentId });
          this.isCopy[start + row] = 1;
        }
      }
      start += rowsOf(table);
    });
  }

  /** In the order of the sessions, their files and their lines. */
  forEach(visit: EntryVisitor): void {
    let start = 0;
    for (const session of this.sessions)
      for (const file of session.files) start = this.visitFile(session, file, start, visit);
  }

  map<T>(take: (call: LoggedCall) => T): T[] {
    const taken: T[] = [];
    this.forEach((call) => void taken.push(take(call)));
    return taken;
  }

  private visitFile(session: IndexedSession, file: SessionFile, start: number, visit: EntryVisitor): number {
    const table = file.digest.calls;
    const rows = rowsOf(table);
    for (let row = 0; row < rows; row++) {
      if (!this.isCopy[start + row]) visit(this.fuller.get(start + row) ?? callAt(table, row), session, file, row);
    }
    return start + rows;
  }
}

/** The number of the first row with this row's id, which is `number` itself when the id is new. */
function claim(slots: Int32Array, numbers: Float64Array, row: number, number: number): number {
  const low = (numbers[row * COLUMNS + COLUMN.idLow] as number) | 0;
  const high = (numbers[row * COLUMNS + COLUMN.idHigh] as number) | 0;
  const mask = slots.length / SLOT - 1;
  for (let slot = low & mask; ; slot = (slot + 1) & mask) {
    const at = slot * SLOT;
    if (slots[at + 2] === 0) {
      slots[at] = low;
      slots[at + 1] = high;
      slots[at + 2] = number + 1;
      return number;
    }
    if (slots[at] === low && slots[at + 1] === high) return (slots[at + 2] as number) - 1;
  }
}
