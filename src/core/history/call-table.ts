import type { Call } from '../transcript/usage';

/** A response, and where it stands in its file. */
export interface LoggedCall extends Call {
  /** The byte at which its first line starts. */
  offset: number;
  /** Set when the record itself says that it is a subagent's. */
  agentId: string | undefined;
}

/**
 * Calls as rows of numbers. An object for each would make a large history three times as slow to load, and these pass
 * between threads and to the disk as they are.
 */
export interface CallTable {
  numbers: Float64Array;
  /** UTF-8: each id as a JSON string and a comma. Few readers need them. */
  ids: Uint8Array;
  /** Models and agents are few, so rows name them by their place here. */
  names: string[];
  iterations: Record<number, Call['iterations']>;
}

export const COLUMNS = 13;
const MODEL = 0;
const AGENT = 1;
export const TIME = 2;
/** This column and the next are a 64-bit hash of the id. */
export const FINGERPRINT = 11;

export const rowsOf = (table: CallTable): number => table.numbers.length / COLUMNS;

export const idsOf = (table: CallTable): string[] =>
  JSON.parse(`[${new TextDecoder().decode(table.ids).slice(0, -1)}]`);

/** Without `id`, which `idsOf` gives, the call's id is empty. */
export function callAt({ numbers, names, iterations }: CallTable, row: number, id = ''): LoggedCall {
  const at = row * COLUMNS;
  const agent = numbers[at + AGENT] as number;
  const flags = numbers[at + 9] as number;
  return {
    id,
    time: numbers[at + TIME] as number,
    model: names[numbers[at + MODEL] as number] as string,
    input: numbers[at + 3] as number,
    output: numbers[at + 4] as number,
    cacheRead: numbers[at + 5] as number,
    cacheWrite5m: numbers[at + 6] as number,
    cacheWrite1h: numbers[at + 7] as number,
    webSearches: numbers[at + 8] as number,
    fast: (flags & 1) !== 0,
    usOnly: (flags & 2) !== 0,
    iterations: flags & 4 ? iterations[row] : undefined,
    offset: numbers[at + 10] as number,
    agentId: agent < 0 ? undefined : names[agent],
  };
}

function hash(text: string, multiplier: number): number {
  let state = multiplier;
  for (let at = 0; at < text.length; at++) {
    state = Math.imul(state ^ text.charCodeAt(at), multiplier);
    state ^= state >>> 15;
  }
  return state;
}

const placeIn = (names: Map<string, number>, name: string): number =>
  names.get(name) ?? names.set(name, names.size).size - 1;

export class CallTableBuilder {
  private readonly numbers: number[] = [];
  private readonly ids: string[] = [];
  private readonly names = new Map<string, number>();
  private readonly iterations: CallTable['iterations'] = {};

  add(call: Call, offset: number, agentId: string | undefined): void {
    if (call.iterations) this.iterations[this.ids.length] = call.iterations;
    this.ids.push(call.id);
    this.numbers.push(
      placeIn(this.names, call.model),
      agentId === undefined ? -1 : placeIn(this.names, agentId),
      call.time,
      call.input,
      call.output,
      call.cacheRead,
      call.cacheWrite5m,
      call.cacheWrite1h,
      call.webSearches,
      (call.fast ? 1 : 0) | (call.usOnly ? 2 : 0) | (call.iterations ? 4 : 0),
      offset,
      hash(call.id, 0x9e3779b1),
      hash(call.id, 0x85ebca6b),
    );
  }

  build(): CallTable {
    const ids = new TextEncoder().encode(this.ids.length ? `${JSON.stringify(this.ids).slice(1, -1)},` : '');
    return { numbers: new Float64Array(this.numbers), ids, names: [...this.names.keys()], iterations: this.iterations };
  }
}

export function joinTables(tables: CallTable[]): CallTable {
  const lengthOf = (key: 'numbers' | 'ids') => tables.reduce((sum, table) => sum + table[key].length, 0);
  const numbers = new Float64Array(lengthOf('numbers'));
  const ids = new Uint8Array(lengthOf('ids'));
  const names = new Map<string, number>();
  const iterations: CallTable['iterations'] = {};
  let [at, idsAt] = [0, 0];
  for (const table of tables) {
    for (const [row, parts] of Object.entries(table.iterations)) iterations[at / COLUMNS + Number(row)] = parts;
    numbers.set(table.numbers, at);
    ids.set(table.ids, idsAt);
    idsAt += table.ids.length;
    const places = table.names.map((name) => placeIn(names, name));
    for (const end = at + table.numbers.length; at < end; at += COLUMNS) {
      numbers[at + MODEL] = places[numbers[at + MODEL] as number] as number;
      if (numbers[at + AGENT] !== -1) numbers[at + AGENT] = places[numbers[at + AGENT] as number] as number;
    }
  }
  return { numbers, ids, names: [...names.keys()], iterations };
}
