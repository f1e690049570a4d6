import { describeUsd } from '../core/cost/price-list';
import { formatPercent } from '../core/format';
import { formatMinute, type Period } from '../core/history/periods';
import { oneLine } from '../core/text';
import { t } from './host';

export const usd = (amount: number | null): string => describeUsd(amount, t);
export const when = (time: number): string => (time ? formatMinute(time) : '');
export const clockOf = (time: number): string => formatMinute(time).slice(-5);
export const describeBlock = ({ start, end }: Period): string => `${formatMinute(start)} – ${clockOf(end)}`;

/** A share that is not zero never shows as zero. */
export const percent = (share: number | null): string =>
  share === null ? '' : share > 0 && share < 0.005 ? '<1%' : formatPercent(share);

export const wholePath = (path: string): string => oneLine(path, 1000);

/** The last parts of a path, in either system's spelling. */
export const pathEnd = (path: string, parts = 1): string =>
  oneLine(path.split(/[\\/]/).filter(Boolean).slice(-parts).join('/') || path);
