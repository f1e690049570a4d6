import { decide, type NotificationEntry } from '../../src/core/advice/quiet';
import { adviceFor, nextChangeAt } from '../../src/core/advice/rules';
import { type Advice, DEFAULT_THRESHOLD_USD, type Situation } from '../../src/core/advice/types';
import { Conversation, type Source } from '../../src/core/conversation/conversation';
import { quote } from '../../src/core/cost/quote';
import { ModelTable } from '../../src/core/pricing/models';
import { imageSizeOf } from '../../src/core/tokens/images';
import type { TranscriptRecord } from '../../src/core/transcript/events';
import type { Call } from '../../src/core/transcript/usage';
import { filesOf } from '../../src/sessions/files';
import { recordsIn } from '../../src/sessions/records';

/** A longer pause between two records is a break, and only this much of it counts as active time. */
const BREAK_MS = 30 * 60_000;

const models = new ModelTable();

export interface Entry {
  record: TranscriptRecord;
  line: number;
  source: Source;
  /** Never goes backwards within a file, as the record's own time can. */
  time: number;
}

/** The records of all of a conversation's files, in the order in which they were written. */
export function entriesOf(transcript: string) {
  const entries: Entry[] = [];
  for (const { path, source } of filesOf(transcript)) {
    let time = 0;
    for (const [record, line] of recordsIn(path)) {
      time = Math.max(time, record?.time ?? 0);
      if (record) entries.push({ record, line, source, time });
    }
  }
  return entries.sort((a, b) => a.time - b.time);
}

/** The same request with `removed` tokens of old messages gone, from what it read first. */
function without(call: Call, removed: number, baseTokens: number): Call {
  const fromRead = Math.min(removed, Math.max(0, call.cacheRead - baseTokens));
  const fromLong = Math.min(removed - fromRead, call.cacheWrite1h);
  const fromShort = Math.min(removed - fromRead - fromLong, call.cacheWrite5m);
  return {
    ...call,
    cacheRead: call.cacheRead - fromRead,
    cacheWrite1h: call.cacheWrite1h - fromLong,
    cacheWrite5m: call.cacheWrite5m - fromShort,
  };
}

/**
 * Asks for advice whenever the editor would: after each record, at each timer, and when the user comes to type.
 * With `follow`, every offer to compact is taken at its quoted price, and later requests are that much smaller.
 */
export function replay(entries: Entry[], follow = false) {
  const conversation = new Conversation({ models });
  const notified: NotificationEntry[] = [];
  const notifications: { advice: Advice; at: number }[] = [];
  const cut = { tokens: 0, baseTokens: 0, usd: 0, awaitsRequest: false };
  let activeMs = 0;
  let clock = 0;

  const situationAt = (now: number, more: Partial<Situation> = {}): Situation => ({
    snapshot: conversation.snapshot(),
    client: {},
    pricing: { now, models },
    thresholdUsd: DEFAULT_THRESHOLD_USD,
    ...more,
  });

  function listen(situation: Situation) {
    const { snapshot, pricing } = situation;
    const { main } = snapshot;
    const listener = { now: pricing.now, tokens: main.context.upper, watchingSince: 0, muted: [] };
    const { notify, record } = decide(adviceFor(situation), notified, listener);
    notified.push(...record);
    if (!notify) return;
    notifications.push({ advice: notify, at: pricing.now });
    if (!follow || cut.awaitsRequest || !notify.offers.some(({ id }) => id.startsWith('compact'))) return;
    const compacted = quote(main, { kind: 'compact' }, pricing);
    cut.usd += compacted.usd ?? 0;
    cut.tokens += Math.max(0, main.context.tokens - compacted.tokens);
    Object.assign(cut, { baseTokens: main.baseTokens, awaitsRequest: true });
  }

  for (const [index, { record, line, source, time }] of entries.entries()) {
    let { event } = record;
    if (event.kind === 'other') {
      conversation.add(record, line, source);
      continue;
    }
    const isMain = conversation.threadOf(record, source) === conversation.main;
    if (clock && time > clock) {
      activeMs += Math.min(time - clock, BREAK_MS);
      for (let at = nextChangeAt(situationAt(clock)); at && at < time; at = nextChangeAt(situationAt(at))) {
        listen(situationAt(at));
      }
    }
    clock = time;
    if (isMain && event.kind === 'user' && (event.origin === 'prompt' || event.origin === 'local')) {
      const images = event.blocks.filter((block) => block.type === 'image');
      const pasted = images
        .map(({ base64 }) => Buffer.from(base64, 'base64'))
        .map((bytes) => ({ size: imageSizeOf(bytes), bytes: bytes.length, at: time }));
      listen(situationAt(time, { presentAt: time, pasted }));
    }
    if (isMain && event.kind === 'compaction') cut.tokens = 0;
    if (isMain && event.kind === 'response') {
      if (conversation.main.isNew(event)) cut.awaitsRequest = false;
      event = { ...event, call: without(event.call, cut.tokens, cut.baseTokens) };
    }
    conversation.add({ ...record, event }, line, source);
    // The editor knows from the running client that a response is still arriving.
    const next = entries[index + 1]?.record.event;
    listen(situationAt(time, { busy: event.kind === 'response' && next?.kind === 'response' }));
  }
  const usd = (conversation.ledger.cost().usd ?? 0) + cut.usd;
  return { notifications, activeHours: activeMs / 3_600_000, requests: conversation.main.requestCount, usd };
}
