import type { Digest, LoggedCall } from '../../core/history/digest';

const COLUMNS = 11;
const [FAST, US_ONLY, MIRRORED] = [1, 2, 4];

/** What is not a number. Models and agents are few, so calls name them by their place in `names`. */
interface Words extends Omit<Digest, 'calls'> {
  ids: string[];
  names: string[];
  iterations: Record<number, LoggedCall['iterations']>;
}

/** A digest in the form that is quick to store, to pass between threads and to read back. */
export interface Packed {
  /** JSON, as UTF-8. */
  words: Uint8Array;
  /** Doubles, in this machine's byte order. */
  numbers: Uint8Array;
}

export function pack({ calls, ...rest }: Digest): Packed {
  const numbers = new Float64Array(calls.length * COLUMNS);
  const names = new Map<string, number>();
  const placeOf = (name: string) => names.get(name) ?? names.set(name, names.size).size - 1;
  const iterations: Words['iterations'] = {};
  const ids = calls.map((call, row) => {
    let at = row * COLUMNS;
    numbers[at++] = call.time;
    numbers[at++] = placeOf(call.model);
    numbers[at++] = call.input;
    numbers[at++] = call.output;
    numbers[at++] = call.cacheRead;
    numbers[at++] = call.cacheWrite5m;
    numbers[at++] = call.cacheWrite1h;
    numbers[at++] = call.webSearches;
    numbers[at++] = call.offset;
    numbers[at++] = call.agentId === undefined ? -1 : placeOf(call.agentId);
    numbers[at] = (call.fast ? FAST : 0) | (call.usOnly ? US_ONLY : 0) | (call.mirrored ? MIRRORED : 0);
    if (call.iterations) iterations[row] = call.iterations;
    return call.id;
  });
  const words: Words = { ...rest, ids, names: [...names.keys()], iterations };
  return { words: new TextEncoder().encode(JSON.stringify(words)), numbers: new Uint8Array(numbers.buffer) };
}

const decoder = new TextDecoder();

export function unpack(packed: Packed): Digest {
  const { ids, names, iterations, landmarks, clientCost, cwd, sessionId }: Words = JSON.parse(
    decoder.decode(packed.words),
  );
  // A copy, because doubles must be aligned.
  const numbers = new Float64Array(new Uint8Array(packed.numbers).buffer);
  const calls = ids.map((id, row): LoggedCall => {
    const at = row * COLUMNS;
    const agent = numbers[at + 9] as number;
    const flags = numbers[at + 10] as number;
    return {
      id,
      time: numbers[at] as number,
      model: names[numbers[at + 1] as number] as string,
      input: numbers[at + 2] as number,
      output: numbers[at + 3] as number,
      cacheRead: numbers[at + 4] as number,
      cacheWrite5m: numbers[at + 5] as number,
      cacheWrite1h: numbers[at + 6] as number,
      fast: (flags & FAST) !== 0,
      usOnly: (flags & US_ONLY) !== 0,
      webSearches: numbers[at + 7] as number,
      iterations: iterations[row],
      offset: numbers[at + 8] as number,
      agentId: agent < 0 ? undefined : names[agent],
      mirrored: (flags & MIRRORED) !== 0,
    };
  });
  return { calls, landmarks, clientCost, cwd, sessionId };
}
