import type { ThreadState } from '../context/state';
import { formatSignedUsd, formatUsd } from '../format';
import { CURRENT_MODELS } from '../pricing/models';
import { oneLine, type Translate } from '../text';
import { cacheOutlook } from './cache';
import { type Pricing, type Quote, quote } from './quote';

type ListedAction =
  { kind: 'send' | 'sendAfterExpiry' | 'changeEffort' | 'compact' | 'clear' } | { kind: 'switchModel'; model: string };

export interface PriceListRow extends Quote {
  action: ListedAction;
  /** The model switched to. */
  modelName?: string;
}

/** What can be done next, each with its quote. Models with a cache in this conversation are offered too. */
export function priceList(state: ThreadState, pricing: Pricing): PriceListRow[] {
  const { models, now } = pricing;
  if (!state.setup) return [];
  const warm = state.caches
    .filter((entry) => now <= entry.startedAt + entry.ttlSeconds * 1000)
    .map((entry) => entry.model);
  const targets = new Map([...CURRENT_MODELS, ...warm].map((id) => [models.get(id).key, id]));
  targets.delete(models.get(state.setup.model).key);
  const isWarm = cacheOutlook(state, now, models).state === 'warm';
  const actions: ListedAction[] = [
    { kind: 'send' },
    ...(isWarm ? [{ kind: 'sendAfterExpiry' as const }] : []),
    ...[...targets.values()].map((model) => ({ kind: 'switchModel' as const, model })),
    { kind: 'changeEffort' },
    { kind: 'compact' },
    { kind: 'clear' },
  ];
  return actions.map((action) => ({
    action,
    modelName: action.kind === 'switchModel' ? oneLine(models.get(action.model).name) : undefined,
    ...quote(state, action, pricing),
  }));
}

export const describeUsd = (usd: number | null, t: Translate): string =>
  usd === null ? t('price unknown') : formatUsd(usd);

function describeAction({ action, modelName = '' }: PriceListRow, t: Translate): string {
  const names: Record<ListedAction['kind'], string> = {
    send: t('Send now'),
    sendAfterExpiry: t('Send after expiry'),
    switchModel: t('Switch to {0}', modelName),
    changeEffort: t('Change effort'),
    compact: '/compact',
    clear: '/clear',
  };
  return names[action.kind];
}

export const priceListHeadings = (t: Translate): string[] => [
  t('Next action'),
  t('Now'),
  t('Each later request'),
  t('Pays back'),
];

/** A row's cells, under `priceListHeadings`. */
export function priceListCells(row: PriceListRow, t: Translate): string[] {
  const { usd, perRequestUsd, breakEvenRequests: requests } = row;
  const payback =
    requests === null
      ? ''
      : requests === 0
        ? t('at once')
        : requests === 1
          ? t('in 1 request')
          : t('in {0} requests', requests);
  return [describeAction(row, t), describeUsd(usd, t), perRequestUsd ? formatSignedUsd(perRequestUsd) : '', payback];
}
