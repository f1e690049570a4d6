import * as v from 'valibot';
import { modelKey } from '../pricing/models';
import { asObject, asText, type JsonObject } from '../transcript/json';

/** A client that saved a typed command's choice is idle again within this time. */
const IDLE_AFTER_MS = 300;

/** The saved model and efforts, each with when it changed and the process ids of the clients that can have done it. */
export const defaultsSchema = v.record(
  v.string(),
  v.object({ value: v.string(), at: v.number(), by: v.array(v.number()) }),
);
export type Defaults = v.InferOutput<typeof defaultsSchema>;

interface Suspect {
  pid: number;
  startedAt: number;
  status?: string;
  statusAt?: number;
}

function valuesIn({ model, effortLevel, modelSettings }: JsonObject): Record<string, string | undefined> {
  const efforts = Object.entries(asObject(modelSettings)).map(([id, own]) => [
    `effort ${modelKey(id)}`,
    asText(asObject(own).effortLevel),
  ]);
  return { model: asText(model), effort: asText(effortLevel), ...Object.fromEntries(efforts) };
}

/** `known` brought up to date with the user's settings, which were written at `at`. */
export function noteDefaults(known: Defaults, settings: JsonObject, at: number, clients: Suspect[]): Defaults {
  const values = valuesIn(settings);
  const entries = Object.keys({ ...known, ...values }).flatMap((name) => {
    const value = values[name] ?? (known[name] && 'default');
    if (!value) return [];
    const running = clients.filter(({ startedAt }) => startedAt < at).map(({ pid }) => pid);
    const entry = known[name]?.value === value ? known[name] : { value, at, by: running };
    const typist = clients.find(
      ({ pid, status, statusAt = 0 }) =>
        entry.by.includes(pid) && status === 'idle' && statusAt >= entry.at && statusAt < entry.at + IDLE_AFTER_MS,
    );
    return [[name, typist ? { ...entry, by: [typist.pid] } : entry] as const];
  });
  return Object.fromEntries(entries);
}
