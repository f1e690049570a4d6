import { asCount, asList, asObject, asText, isObject, type JsonObject } from './json';

/** What one pass of one model was billed for. */
export interface Usage {
  model: string;
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite5m: number;
  cacheWrite1h: number;
}

/** One API response. Its own counts describe the context; `iterations`, when present, are what was billed. */
export interface Call extends Usage {
  id: string;
  /** 0 when the record has no timestamp. */
  time: number;
  fast: boolean;
  usOnly: boolean;
  webSearches: number;
  iterations: Usage[] | undefined;
}

export const cacheWriteOf = (usage: Usage): number => usage.cacheWrite5m + usage.cacheWrite1h;
export const cachedOf = (usage: Usage): number => usage.cacheRead + cacheWriteOf(usage);
export const inputOf = (usage: Usage): number => usage.input + cachedOf(usage);
export const billedParts = (call: Call): Usage[] => call.iterations ?? [call];

/** `output_tokens` grows across a response's records, so of two copies the one with more output is the later. */
export function supersedes(copy: Call, known: Call): boolean {
  const output = (call: Call) => billedParts(call).reduce((sum, part) => sum + part.output, 0);
  return output(copy) > output(known);
}

function readUsage(usage: JsonObject, model: string): Usage {
  const tiers = asObject(usage.cache_creation);
  const longTier = asCount(tiers.ephemeral_1h_input_tokens);
  const written = asCount(usage.cache_creation_input_tokens ?? longTier + asCount(tiers.ephemeral_5m_input_tokens));
  const cacheWrite1h = Math.min(longTier, written);
  return {
    model,
    input: asCount(usage.input_tokens),
    output: asCount(usage.output_tokens),
    cacheRead: asCount(usage.cache_read_input_tokens),
    cacheWrite5m: written - cacheWrite1h,
    cacheWrite1h,
  };
}

/** The call that an API message reports, or nothing for error rows and messages without usage. */
export function readCall(message: JsonObject, fallbackId: string | undefined, time = 0): Call | undefined {
  const { usage } = message;
  const id = asText(message.id) ?? fallbackId;
  const model = asText(message.model) ?? 'unknown';
  if (!isObject(usage) || !id || model === '<synthetic>') return undefined;

  const entries = asList(usage.iterations).map(asObject);
  const iterations =
    entries.length > 1 ? entries.map((entry) => readUsage(entry, asText(entry.model) ?? model)) : undefined;
  const own = iterations?.[entries.findLastIndex((entry) => entry.type === 'message')] ?? readUsage(usage, model);
  return {
    id,
    time,
    model,
    input: own.input,
    output: own.output,
    cacheRead: own.cacheRead,
    cacheWrite5m: own.cacheWrite5m,
    cacheWrite1h: own.cacheWrite1h,
    fast: usage.speed === 'fast',
    usOnly: usage.inference_geo === 'us',
    webSearches: asCount(asObject(usage.server_tool_use).web_search_requests),
    iterations,
  };
}

/** A side call's answer does not name its model; the record before it does. */
export function withModel(call: Call, model: string): Call {
  const named = (part: Usage) => (part.model === call.model ? { ...part, model } : part);
  return { ...call, model, iterations: call.iterations?.map(named) };
}
