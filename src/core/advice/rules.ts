import type { Translate } from '../text';
import { coldAdvice, expiringAdvice, expiringChangesAt } from './expiry';
import { missAdvice, missChangesAt } from './miss';
import { pasteAdvice } from './paste';
import { type PricedSituation, withPrices } from './priced-situation';
import { nearLimitAdvice, paybackAdvice } from './size';
import { subagentsAdvice, subagentsChangeAt } from './subagents';
import { switchAdvice, switchChangesAt } from './switch';
import { ADVICE_KINDS, type Advice, type AdviceKind, type Situation } from './types';

/** Advice about the `context` says that it is large, and can offer to compact. `subagents` do not shrink with it. */
export type Subject = 'context' | 'lastRequest' | 'subagents';

interface Rule<Kind extends AdviceKind> {
  name(t: Translate): string;
  find(priced: PricedSituation): Advice<Kind> | undefined;
  /** When the clock alone can change it, other than at the expiry of one of the main conversation's caches. */
  changesAt?(priced: PricedSituation): number[];
  /** It does not stand beside more pressing advice that passes this test. */
  yieldsTo?(other: Advice): boolean;
  /** What makes it too late. The guard asks before a `send`, an `expiry` counts down, and with `none` it can wait. */
  deadline: 'send' | 'expiry' | 'none';
  about: Subject;
  /**
   * Advice is notified again when its facts change or its size has grown. Besides, `whenRedone` is whenever it comes
   * due anew, `hourly` at most once an hour for the same facts, and `unlessImplied` not after other advice on the context.
   */
  repeats?: 'whenRedone' | 'hourly' | 'unlessImplied';
}

export const RULES: { [Kind in AdviceKind]: Rule<Kind> } = {
  switch: {
    name: (t) => t('Model or effort switch'),
    find: switchAdvice,
    changesAt: switchChangesAt,
    deadline: 'send',
    about: 'context',
    repeats: 'whenRedone',
  },
  paste: { name: (t) => t('Pasted text or image'), find: pasteAdvice, deadline: 'send', about: 'context' },
  cold: { name: (t) => t('Cold conversation'), find: coldAdvice, deadline: 'send', about: 'context' },
  expiring: {
    name: (t) => t('Cache about to expire'),
    find: expiringAdvice,
    changesAt: expiringChangesAt,
    deadline: 'expiry',
    about: 'context',
  },
  nearLimit: { name: (t) => t('Context nearly full'), find: nearLimitAdvice, deadline: 'none', about: 'context' },
  payback: {
    name: (t) => t('Compacting pays back'),
    find: paybackAdvice,
    // These two already price compacting, on a cache whose state would make the payback's figures mislead.
    yieldsTo: ({ kind, warning }) => (kind === 'switch' && warning) || kind === 'cold',
    deadline: 'none',
    about: 'context',
    repeats: 'unlessImplied',
  },
  miss: {
    name: (t) => t('Costly cache miss'),
    find: missAdvice,
    changesAt: missChangesAt,
    deadline: 'none',
    about: 'lastRequest',
    repeats: 'hourly',
  },
  subagents: {
    name: (t) => t('Cold subagents'),
    find: subagentsAdvice,
    changesAt: subagentsChangeAt,
    deadline: 'none',
    about: 'subagents',
    // They expire one after another.
    repeats: 'hourly',
  },
};

/** The advice that stands now, most pressing first. `quiet.ts` decides which of it is spoken. */
export function adviceFor(situation: Situation): Advice[] {
  const priced = withPrices(situation);
  const standing: Advice[] = [];
  for (const { find, yieldsTo } of ADVICE_KINDS.map((kind) => RULES[kind])) {
    const advice = yieldsTo && standing.some(yieldsTo) ? undefined : find(priced);
    if (advice) standing.push(advice);
  }
  return standing;
}

/** The next time at which the clock alone can change the advice. */
export function nextChangeAt(situation: Situation): number | undefined {
  const priced = withPrices(situation);
  const times = [
    ...priced.state.caches.map(({ startedAt, ttlSeconds }) => startedAt + ttlSeconds * 1000 + 1),
    ...Object.values(RULES).flatMap(({ changesAt }) => changesAt?.(priced) ?? []),
  ].filter((time) => time > priced.now);
  return times.length ? Math.min(...times) : undefined;
}
