import { hasPastedImage } from '../context/images';
import type { CacheEntry, PrefixChange, Setup } from '../context/state';
import type { Miss, MissCause, Request, Step } from '../context/types';
import { startsTurn } from '../estimate/steps';
import type { ModelTable } from '../pricing/models';
import { oneLine } from '../text';
import { inputOf } from '../transcript/usage';
import { setupBreak } from './cache';

/** What was known when a request was answered. */
export interface MissEvidence {
  request: Request;
  step: Step;
  previous: Request;
  /** What the previous request left in the cache, and what this one was sent with. */
  entry: CacheEntry;
  setup: Setup;
  prefixChange: PrefixChange | undefined;
  /** The client was started again since the previous request. */
  resumed: boolean;
  inSubagent: boolean;
  provider: string | undefined;
  models: ModelTable;
}

type Reason = Pick<Miss, 'cause' | 'certainty' | 'detail'>;

/** An entry sometimes outlives its time by a little. */
const EXPIRY_GRACE_MS = 60_000;

const certain = (cause: MissCause, detail?: string): Reason => ({ cause, certainty: 'certain', detail });
const likely = (cause: MissCause, detail?: string): Reason => ({ cause, certainty: 'likely', detail });
const fromTo = (before?: string, after?: string) => oneLine(before ? `${before} → ${after}` : (after ?? ''));
const listed = (names: string[]) => oneLine(names.join(', '), 200) || undefined;
const loadedTools = ({ added }: Step) =>
  added.flatMap((item) => (item.kind === 'toolDefinition' ? [`+${item.source}`] : []));

function modelChange({ previous, request, models }: MissEvidence): string | undefined {
  const [before, after] = [models.get(previous.model), models.get(request.model)];
  return before.key === after.key ? undefined : fromTo(before.name, after.name);
}

function upgrade({ entry, setup }: MissEvidence): Reason | undefined {
  const changed = entry.version && setup.version && entry.version !== setup.version;
  return changed ? certain('upgrade', fromTo(entry.version, setup.version)) : undefined;
}

function fromDiagnostics(evidence: MissEvidence): Reason | undefined {
  const { request, step, prefixChange } = evidence;
  switch (request.missReason) {
    case 'model_changed':
      return certain('model', modelChange(evidence));
    case 'tools_changed':
      return upgrade(evidence) ?? certain('tools', listed(prefixChange?.tools ?? loadedTools(step)));
    case 'system_changed':
      return upgrade(evidence) ?? certain('system');
    case 'messages_changed':
      return fromImages(evidence) ?? certain('history');
    default:
      return undefined;
  }
}

function expiry({ step, inSubagent }: MissEvidence, certainty: Reason['certainty']): Reason {
  return { cause: inSubagent && startsTurn(step) ? 'subagent wake-up' : 'expiry', certainty };
}

/** Comes before changes of model or effort, which cost nothing once the cache has gone. */
function fromClock(evidence: MissEvidence): Reason | undefined {
  const { request, entry } = evidence;
  const overdue = request.startedAt - entry.startedAt - entry.ttlSeconds * 1000;
  if (!entry.startedAt || overdue <= 0) return undefined;
  return expiry(evidence, overdue > EXPIRY_GRACE_MS ? 'certain' : 'likely');
}

function fromSetup(evidence: MissEvidence): Reason | undefined {
  const { request, entry, setup, prefixChange, provider, models } = evidence;
  const switched = modelChange(evidence);
  if (switched) return certain('model', switched);
  const cause = setupBreak(entry, setup, models.get(request.model), provider);
  if (cause === 'upgrade') return { ...upgrade(evidence), cause, certainty: prefixChange ? 'certain' : 'likely' };
  if (prefixChange) return certain(prefixChange.cause, listed(prefixChange.tools));
  if (cause === 'effort') return (entry.effort ? certain : likely)(cause, fromTo(entry.effort, setup.effort));
  return cause && certain(cause);
}

function fromImages({ request, step }: MissEvidence): Reason | undefined {
  if (request.droppedImages) return certain('image');
  return hasPastedImage(step) ? likely('image') : undefined;
}

/** Whether any response of the turn that `last` ended had thinking. */
function thoughtInTurn(last: Request): boolean {
  for (let request: Request | undefined = last; request; request = request.step?.from) {
    if (request.reply.some((item) => item.kind === 'thinking')) return true;
    if (request.step && startsTurn(request.step)) break;
  }
  return false;
}

function fromStep(evidence: MissEvidence): Reason | undefined {
  const { request, step, previous, entry, resumed, inSubagent, models } = evidence;
  const { sent, call } = request;
  if (step.removed) return certain('history');
  const image = fromImages(evidence);
  if (image) return image;
  if (sent && sent.base === previous.sent?.id && previous.sent) {
    if (sent.keep < previous.sent.keep + previous.sent.tailLength) return certain('history');
  }
  const loaded = listed(loadedTools(step));
  if (sent ? entry.shapeHash && sent.shapeHash !== entry.shapeHash : loaded) return likely('tools', loaded);
  if (!sent) {
    if (resumed) return likely('system');
    // Without a record of the request's start, it lies somewhere before the response's first block.
    if (entry.startedAt && call.time > entry.startedAt + entry.ttlSeconds * 1000) return expiry(evidence, 'likely');
  }
  if (inSubagent && startsTurn(step)) return likely('subagent wake-up');
  const dropsThinking =
    models.get(request.model).dropsThinking && !sent?.keepsThinking && startsTurn(step) && call.cacheRead > 0;
  const shrank = inputOf(call) < inputOf(previous.call);
  return step.rewound || shrank || (dropsThinking && thoughtInTurn(previous)) ? likely('history') : undefined;
}

/** The strongest evidence decides. */
export function reasonOf(evidence: MissEvidence): Reason {
  if (evidence.step.compaction) return certain('compaction');
  const reason = fromDiagnostics(evidence) ?? fromClock(evidence) ?? fromSetup(evidence) ?? fromStep(evidence);
  return reason ?? { cause: 'unknown', certainty: 'unknown' };
}
