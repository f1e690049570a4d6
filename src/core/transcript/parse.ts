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

function readSystem(json: JsonObject): TranscriptEvent {
  switch (json.subtype) {
    case 'local_command':
      return readUser(json, json.content);
    case 'away_summary':
      return { kind: 'other', readsCache: true };
    case 'api_error':
      return { kind: 'requestFailed' };
    case 'compact_boundary': {
      const facts = asObject(json.compactMetadata);
      return {
        kind: 'compaction',
        automatic: facts.trigger === 'auto',
        preTokens: asCount(facts.preTokens),
        postTokens: asCount(facts.postTokens),
        preservedUuids: asTexts(asObject(facts.preservedMessages).uuids),
      };
    }
    case 'microcompact_boundary': {
      const facts = asObject(json.microcompactMetadata);
      return {
        kind: 'resultsCleared',
        toolUseIds: asTexts(facts.compactedToolIds),
        tokensSaved: asCount(facts.tokensSaved),
      };
    }
    default:
      return OTHER;
  }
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

function readEvent(json: JsonObject, time: number | undefined): TranscriptEvent {
  switch (json.type) {
    case 'assistant':
      return readResponse(json, time);
    case 'user':
      return readUser(json, asObject(json.message).content);
    case 'attachment':
      return readAttachment(json, time);
    case 'system':
      return readSystem(json);
    case 'progress':
      return readProgress(json);
    case 'api-request':
      return readRequest(json);
    case 'api-request-shape':
      return readShape(json);
    case 'api-request-route':
      return { kind: 'route', provider: asText(json.provider), credential: asText(json.credential) };
    case 'content-replacement':
      return readReplacements(json);
    case 'cost-state':
      return { kind: 'clientCost', usd: asAmount(json.totalCostUSD) };
    case 'ai-title':
      return readTitle(json.aiTitle, false);
    case 'custom-title':
      return readTitle(json.customTitle, true);
    default:
      return OTHER;
  }
}

export function readRecord(json: JsonObject): TranscriptRecord {
  const time = asTime(json.timestamp);
  return {
    uuid: asText(json.uuid),
    parentUuid: json.parentUuid === null ? null : asText(json.parentUuid),
    time,
    version: asText(json.version),
    cwd: asText(json.cwd),
    sessionId: asText(json.sessionId),
    entrypoint: asText(json.entrypoint),
    isSidechain: json.isSidechain === true,
    agentId: asText(json.agentId),
    event: readEvent(json, time),
  };
}

/** The record on a line, or nothing when the line is not a JSON object or is past the limits. */
export function parseLine(line: string): TranscriptRecord | undefined {
  if (isTooIntricate(line)) return undefined;
  let json: unknown;
  try {
    json = JSON.parse(line);
  } catch {
    return undefined;
  }
  return isObject(json) ? readRecord(json) : undefined;
}
