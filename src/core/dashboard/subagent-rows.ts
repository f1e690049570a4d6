import type { Snapshot } from '../context/state';
import type { Conversation } from '../conversation/conversation';
import { cacheOutlook } from '../cost/cache';
import { type Pricing, quote } from '../cost/quote';
import { oneLine } from '../text';
import type { SubagentRow } from './host-messages';

export function subagentRowsOf(
  conversation: Conversation,
  snapshot: Snapshot,
  pricing: Pricing,
  labelOf: (id: string) => string | undefined,
): SubagentRow[] {
  const { models, now } = pricing;
  return snapshot.subagents.map((subagent) => {
    const { id, setup, context, requests, usd } = subagent;
    const history = conversation.subagents.get(id)?.thread.requests ?? [];
    const task = history[0]?.step?.added.find((item) => item.kind === 'prompt')?.label;
    return {
      id,
      label: oneLine(labelOf(id) || task || id, 120),
      modelName: setup && oneLine(models.get(setup.model).name),
      line: history.at(-1)?.line,
      tokens: context.tokens,
      requests,
      usd,
      cache: cacheOutlook(subagent, now, models),
      wakeUsd: quote(snapshot.main, { kind: 'wakeSubagent', subagent }, pricing).usd,
    };
  });
}
