import { describeAdvice } from '../../../src/core/advice/describe';
import { decide } from '../../../src/core/advice/quiet';
import { adviceFor } from '../../../src/core/advice/rules';
import { Conversation } from '../../../src/core/conversation/conversation';
import { ModelTable } from '../../../src/core/pricing/models';
import { translator } from '../../../src/core/text';
import { parseLine } from '../../../src/core/transcript/parse';
import { largeConversation } from '../../support/large-conversation';

export { largeConversation as sized };
export const MINUTE = 60_000;

const models = new ModelTable();

/** The situation `minutes` after the transcript's last record. */
export function situationOf(transcript, { minutes = 0, ...more } = {}) {
  const conversation = new Conversation({ models });
  for (const [index, line] of transcript.lines().entries()) conversation.add(parseLine(line), index + 1);
  const pricing = { now: transcript.now + minutes * MINUTE, models };
  return { snapshot: conversation.snapshot(), client: {}, pricing, thresholdUsd: 0.5, ...more };
}

export const adviceOf = (kind, transcript, options) =>
  adviceFor(situationOf(transcript, options)).find((advice) => advice.kind === kind);

export const wordsOf = (advice) => describeAdvice(advice, translator());

/** A user who remembers what they were told. Each call gives the kind of the notification, if there is one. */
export function listener(defaults = {}) {
  const notified = [];
  return (transcript, options = {}) => {
    const situation = situationOf(transcript, options);
    const { snapshot, pricing } = situation;
    const hearing = { now: pricing.now, tokens: snapshot.main.context.upper, watchingSince: 0, muted: [] };
    const { notify, record } = decide(adviceFor(situation), notified, { ...hearing, ...defaults });
    notified.push(...record);
    return notify?.kind;
  };
}
