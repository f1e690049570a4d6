import { Anthropic, APIError } from '@anthropic-ai/sdk';
import type { InputPart } from '../../core/files/content';
import { type Access, type ExactFailure, MAX_REQUEST_BYTES } from '../../core/files/exact';
import { sumOf } from '../../core/lists';
import { oneLine } from '../../core/text';
import { asCount, asObject, asText } from '../../core/transcript/json';

const PATIENCE_MS = 30_000;
/** A slow upload gets longer. */
const BYTES_PER_MS = 100;
const API_VERSION = '2023-06-01';

function blockOf(part: InputPart): Anthropic.ContentBlockParam {
  if (part.type === 'text') return part;
  const source = { type: 'base64', data: Buffer.from(part.bytes).toString('base64') } as const;
  return part.type === 'pdf'
    ? { type: 'document', source: { ...source, media_type: 'application/pdf' } }
    : { type: 'image', source: { ...source, media_type: part.mediaType } };
}

function clientFor({ apiKey, baseUrl }: Access): Anthropic {
  // The SDK would add headers from the environment, and a followed redirect would take the key to another host.
  const headers = { 'x-api-key': apiKey, 'anthropic-version': API_VERSION, 'content-type': 'application/json' };
  return new Anthropic({
    // Given a key and an address, it looks for no token, profile or credential file.
    apiKey,
    baseURL: baseUrl,
    fetch: (url, init) => fetch(url, { ...init, headers, redirect: 'manual' }),
    logLevel: 'off',
    openTelemetry: false,
  });
}

function failureOf(error: unknown, apiKey: string): ExactFailure {
  if (!(error instanceof APIError)) return { kind: 'badAnswer' };
  const { status } = error;
  if (status === undefined) return { kind: 'unreachable' };
  if (status < 400) return { kind: 'redirected' };
  if (status === 401) return { kind: 'keyRejected' };
  const said = asText(asObject(asObject(error.error).error).message) ?? error.message;
  // An unknown model is answered with 404 too.
  if ([404, 405, 501].includes(status) && !/\bmodel\b/i.test(said)) return { kind: 'noEndpoint' };
  return { kind: 'refused', status, message: oneLine(said.replaceAll(apiKey, '[key]'), 200) };
}

/** The API's count of one user message that holds `parts`. Only the `billed` way costs anything. */
export async function askApi(
  access: Access,
  parts: InputPart[],
  { model, billed }: { model: string; billed: boolean },
): Promise<number | ExactFailure> {
  const bytes = sumOf(parts, (part) =>
    part.type === 'text' ? Buffer.byteLength(part.text) : (part.bytes.length * 4) / 3,
  );
  if (bytes > MAX_REQUEST_BYTES) return { kind: 'tooLarge' };
  const request = { model, messages: [{ role: 'user' as const, content: parts.map(blockOf) }] };
  const signal = AbortSignal.timeout(PATIENCE_MS + Math.ceil(bytes / BYTES_PER_MS));
  const { messages } = clientFor(access);
  try {
    // A billed request is never repeated: the first may have been charged.
    const usage: Partial<Anthropic.Usage> = billed
      ? (await messages.create({ ...request, max_tokens: 1 }, { signal, maxRetries: 0 })).usage
      : await messages.countTokens(request, { signal, maxRetries: 1 });
    const counts = [usage.input_tokens, usage.cache_creation_input_tokens, usage.cache_read_input_tokens];
    return sumOf(counts, asCount) || { kind: 'badAnswer' };
  } catch (error) {
    return signal.aborted ? { kind: 'timedOut' } : failureOf(error, access.apiKey);
  }
}
