import { attempt } from '../attempt';
import { type Block, readBlocks } from './blocks';
import { readCommandOutcome } from './commands';
import type { TranscriptEvent, TranscriptRecord, UserEvent } from './events';
import {
  asAmount,
  asCount,
  asList,
  asObject,
  asText,
  asTexts,
  asTime,
  isObject,
  type JsonObject,
  jsonOf,
  leavesOf,
} from './json';
import { isTooIntricate } from './line-limits';
import { inputOf, readCall } from './usage';

const OTHER: TranscriptEvent = { kind: 'other' };
const TTL_SECONDS: Record<string, number> = { '5m': 300, '1h': 3600 };
const RESUME_FILLER = 'No response requested.';
const LOCAL_COMMAND = /^<(local-command-|command-name>|bash-(input|stdout))/;

function readResponse(json: JsonObject, time: number | undefined): TranscriptEvent {
  const message = asObject(json.message);
  const call = readCall(message, asText(json.requestId) ?? asText(json.uuid), time);
  if (!call || inputOf(call) + call.output === 0) {
    return { kind: 'requestFailed', onResume: leavesOf(message.content).includes(RESUME_FILLER) || undefined };
  }
  return {
    kind: 'response',
    call,
    blocks: readBlocks(message.content),
    stopReason: asText(message.stop_reason),
    requestRef: asText(json.requestRef),
    requestedModel: asText(json.requestedModel),
    requestedTtlSeconds: asCount(TTL_SECONDS[asText(json.promptCacheRequested) ?? '']) || undefined,
    effort: asText(json.effort),
    missReason: asText(asObject(asObject(message.diagnostics).cache_miss_reason).type),
  };
}

function originOf(json: JsonObject, blocks: Block[], opening: string): UserEvent['origin'] {
  if (blocks.some((block) => block.type === 'toolResult')) return 'results';
  if (json.isCompactSummary === true) return 'summary';
  if (json.type === 'system' || LOCAL_COMMAND.test(opening)) return 'local';
  if (opening.startsWith('[Request interrupted by user')) return 'interrupt';
  return json.isMeta === true ? 'meta' : 'prompt';
}

function readUser(json: JsonObject, content: unknown): UserEvent {
  const blocks = readBlocks(content);
  const opening = blocks[0]?.type === 'text' ? blocks[0].text : '';
  const compactWindow = asCount(asObject(json.contextUsage).raw_max_tokens);
  const outcome = compactWindow ? { kind: 'context' as const, compactWindow } : readCommandOutcome(opening);
  return { kind: 'user', origin: originOf(json, blocks, opening), blocks, outcome };
}

function readAttachment(json: JsonObject, time: number | undefined): TranscriptEvent {
  const fields = asObject(json.attachment);
  const type = asText(fields.type) ?? '';
  if (type === 'prompt_snapshot') return OTHER;
  if (type === 'model_call') {
    const model = asText(asObject(fields.sent).model);
    if (model) return { kind: 'sideCallSent', model };
    const call = readCall(asObject(fields.came), asText(json.uuid), time);
    return call ? { kind: 'sideCallAnswered', call } : OTHER;
  }
  const rendered = Array.isArray(json.rendered)
    ? json.rendered.flatMap((message) => readBlocks(asObject(message).content))
    : undefined;
  return { kind: 'attachment', type, rendered, fields };
}

function readCompaction(json: JsonObject): TranscriptEvent {
  const facts = asObject(json.compactMetadata);
  return {
    kind: 'compaction',
    automatic: facts.trigger === 'auto',
    preTokens: asCount(facts.preTokens),
    postTokens: asCount(facts.postTokens),
    preservedUuids: asTexts(asObject(facts.preservedMessages).uuids),
  };
}

function readClearing(json: JsonObject): TranscriptEvent {
  const facts = asObject(json.microcompactMetadata);
  return {
    kind: 'resultsCleared',
    toolUseIds: asTexts(facts.compactedToolIds),
    tokensSaved: asCount(facts.tokensSaved),
  };
}

function readRequest(json: JsonObject): TranscriptEvent {
  const params = asObject(json.params);
  return {
    kind: 'request',
    id: asText(json.id) ?? '',
    model: asText(params.model),
    effort: asText(asObject(params.output_config).effort),
    fast: params.speed === 'fast' || undefined,
    shapeHash: asText(json.shapeHash),
    keepsThinking: asList(asObject(params.context_management).edits).some((edit) => asObject(edit).keep === 'all'),
    base: asText(json.base),
    keep: asCount(json.keep),
    tailLength: asList(json.tail).length,
  };
}

function readShape(json: JsonObject): TranscriptEvent {
  const shape = asObject(json.shape);
  return {
    kind: 'shape',
    hash: asText(json.shapeHash) ?? '',
    system: asList(shape.system).map((block) => asText(asObject(block).text) ?? ''),
    tools: asList(shape.tools).map((tool) => ({
      name: asText(asObject(tool).name) ?? '',
      definition: jsonOf(tool),
      deferred: asObject(tool).defer_loading === true || undefined,
    })),
  };
}

function readReplacements(json: JsonObject): TranscriptEvent {
  const replacements = asList(json.replacements)
    .map(asObject)
    .map((entry) => ({ toolUseId: asText(entry.toolUseId) ?? '', text: asText(entry.replacement) ?? '' }));
  return { kind: 'resultsReplaced', replacements };
}

function readProgress(json: JsonObject): TranscriptEvent {
  const data = asObject(json.data);
  const nested = asObject(data.message);
  if (nested.type !== 'assistant' && nested.type !== 'user') return OTHER;
  const agentId = asText(data.agentId) ?? asText(json.parentToolUseID) ?? 'unnamed';
  return { kind: 'subagentMessage', agentId, record: readRecord({ timestamp: json.timestamp, ...nested }) };
}

function readTitle(value: unknown, custom: boolean): TranscriptEvent {
  const title = asText(value);
  return title ? { kind: 'title', title, custom } : OTHER;
}

type EventReader = (json: JsonObject, time: number | undefined) => TranscriptEvent;

/** Every token count's key ends like this. */
const COUNTS = ['put_tokens"'];

/**
 * Each kind of event: the records that it is read from, by `type` or a system record's `subtype`, and the words by which
 * the history scan finds its lines. A word has at least 11 characters. Without one, history does not see the kind.
 */
const KINDS: Record<TranscriptEvent['kind'], { from: Record<string, EventReader>; words: string[] }> = {
  response: { from: { assistant: readResponse }, words: COUNTS },
  subagentMessage: { from: { progress: readProgress }, words: COUNTS },
  user: {
    from: {
      user: (json) => readUser(json, asObject(json.message).content),
      local_command: (json) => readUser(json, json.content),
    },
    words: [],
  },
  attachment: { from: { attachment: readAttachment }, words: [] },
  // These two are attachments, in a file of their own that the scan reads whole.
  sideCallSent: { from: {}, words: [] },
  sideCallAnswered: { from: {}, words: [] },
  compaction: { from: { compact_boundary: readCompaction }, words: ['t_boundary"'] },
  resultsCleared: { from: { microcompact_boundary: readClearing }, words: [] },
  resultsReplaced: { from: { 'content-replacement': readReplacements }, words: [] },
  request: { from: { 'api-request': readRequest }, words: [] },
  requestFailed: { from: { api_error: () => ({ kind: 'requestFailed' }) }, words: [] },
  shape: { from: { 'api-request-shape': readShape }, words: [] },
  route: { from: { 'api-request-route': (json) => ({ kind: 'route', provider: asText(json.provider) }) }, words: [] },
  clientCost: {
    from: { 'cost-state': (json) => ({ kind: 'clientCost', usd: asAmount(json.totalCostUSD) }) },
    words: ['cost-state"'],
  },
  title: {
    from: {
      'ai-title': (json) => readTitle(json.aiTitle, false),
      'custom-title': (json) => readTitle(json.customTitle, true),
    },
    words: ['stom-title"', ...[...',} \t\r'].map((next) => `"ai-title"${next}`)],
  },
  other: { from: { away_summary: () => ({ kind: 'other', readsCache: true }) }, words: [] },
};

const READERS = new Map<unknown, EventReader>(Object.values(KINDS).flatMap(({ from }) => Object.entries(from)));
export const SCAN_WORDS = Object.values(KINDS).flatMap(({ words }) => words);

export function readRecord(json: JsonObject): TranscriptRecord {
  const time = asTime(json.timestamp);
  return {
    uuid: asText(json.uuid),
    parentUuid: json.parentUuid === null ? null : asText(json.parentUuid),
    time,
    version: asText(json.version),
    cwd: asText(json.cwd),
    sessionId: asText(json.sessionId),
    isSidechain: json.isSidechain === true,
    agentId: asText(json.agentId),
    event: READERS.get(json.type === 'system' ? json.subtype : json.type)?.(json, time) ?? OTHER,
  };
}

/** The record on a line, or nothing when the line is not a JSON object or is past the limits. */
export function parseLine(line: string): TranscriptRecord | undefined {
  if (isTooIntricate(line)) return undefined;
  const json = attempt(() => JSON.parse(line));
  return isObject(json) ? readRecord(json) : undefined;
}
