import { hashOf } from '../text';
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

/** Each column's offset in a row. `idLow` and `idHigh` are a 64-bit hash of the id. */
// biome-ignore format: one list
export const COLUMN = {
  model: 0, agent: 1, time: 2, input: 3, output: 4, cacheRead: 5, cacheWrite5m: 6, cacheWrite1h: 7, webSearches: 8,
  fast: 9, usOnly: 10, offset: 11, idLow: 12, idHigh: 13,
} as const;
export const COLUMNS = Object.keys(COLUMN).length;

export const rowsOf = (table: CallTable): number => table.numbers.length / COLUMNS;

export const idsOf = (table: CallTable): string[] =>
  JSON.parse(`[${new TextDecoder().decode(table.ids).slice(0, -1)}]`);

/** Without `id`, which `idsOf` gives, the call's id is empty. */
export function callAt({ numbers, names, iterations }: CallTable, row: number, id = ''): LoggedCall {
  const at = row * COLUMNS;
  const agent = numbers[at + COLUMN.agent] as number;
  return {
    id,
    time: numbers[at + COLUMN.time] as number,
    model: names[numbers[at + COLUMN.model] as number] as string,
    input: numbers[at + COLUMN.input] as number,
    output: numbers[at + COLUMN.output] as number,
    cacheRead: numbers[at + COLUMN.cacheRead] as number,
    cacheWrite5m: numbers[at + COLUMN.cacheWrite5m] as number,
    cacheWrite1h: numbers[at + COLUMN.cacheWrite1h] as number,
    webSearches: numbers[at + COLUMN.webSearches] as number,
    fast: numbers[at + COLUMN.fast] === 1,
    usOnly: numbers[at + COLUMN.usOnly] === 1,
    iterations: iterations[row],
    offset: numbers[at + COLUMN.offset] as number,
    agentId: agent < 0 ? undefined : names[agent],
  } satisfies Record<keyof LoggedCall, unknown>;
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
    const row: Record<keyof typeof COLUMN, number> = {
      model: placeIn(this.names, call.model),
      agent: agentId === undefined ? -1 : placeIn(this.names, agentId),
      time: call.time,
      input: call.input,
      output: call.output,
      cacheRead: call.cacheRead,
      cacheWrite5m: call.cacheWrite5m,
      cacheWrite1h: call.cacheWrite1h,
      webSearches: call.webSearches,
      fast: Number(call.fast),
      usOnly: Number(call.usOnly),
      offset,
      idLow: hashOf(call.id),
      idHigh: hashOf(call.id, 0x85ebca6b),
    };
    const at = this.numbers.length;
    for (const name in row) this.numbers[at + COLUMN[name as keyof typeof row]] = row[name as keyof typeof row];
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
      numbers[at + COLUMN.model] = places[numbers[at + COLUMN.model] as number] as number;
      if (numbers[at + COLUMN.agent] !== -1)
        numbers[at + COLUMN.agent] = places[numbers[at + COLUMN.agent] as number] as number;
    }
  }
  return { numbers, ids, names: [...names.keys()], iterations };
}
