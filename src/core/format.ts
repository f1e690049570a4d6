const SMALLEST_USD = 0.0001;

/** 950, 12.3k, 164k, 1.18M. */
export function formatTokens(tokens: number): string {
  const size = Math.abs(tokens);
  if (size < 999.5) return String(Math.round(tokens));
  const [scale, unit] = size < 999_500 ? [1e3, 'k'] : size < 999_500_000 ? [1e6, 'M'] : [1e9, 'B'];
  return Number((tokens / scale).toPrecision(size < 10_000 ? 2 : 3)) + unit;
}

/** 17,023. `Intl` is avoided because loading it costs a command line run several milliseconds. */
export const formatCount = (count: number): string => String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',');

/** $1,789.17, $0.042, $0.0006, <$0.0001. An amount that is not zero never shows as zero. */
export function formatUsd(usd: number): string {
  if (usd && Math.abs(usd) < SMALLEST_USD) return '<$0.0001';
  if (usd < 0) return `-${formatUsd(-usd)}`;
  const [whole, fraction] = usd.toFixed(!usd || usd >= 0.0995 ? 2 : usd >= 0.000_95 ? 3 : 4).split('.');
  return `$${formatCount(Number(whole))}.${fraction}`;
}

export const formatSignedUsd = (usd: number): string => (usd >= SMALLEST_USD ? '+' : '') + formatUsd(usd);

export const formatPercent = (share: number): string => `${Math.round(share * 100)}%`;

/** 42s, 42m, 3h, 2d. */
export function formatDuration(milliseconds: number): string {
  const seconds = Math.max(0, Math.ceil(milliseconds / 1000));
  if (seconds < 60) return `${seconds}s`;
  if (seconds < 7200) return `${Math.floor(seconds / 60)}m`;
  return seconds < 172_800 ? `${Math.floor(seconds / 3600)}h` : `${Math.floor(seconds / 86_400)}d`;
}

const SCALE: Record<string, number> = { k: 1e3, m: 1e6 };

/** The number that `1.5` and `k` stand for. NaN without digits. */
export const scaled = (digits: string | undefined, unit = ''): number =>
  Number(digits) * (SCALE[unit.toLowerCase()] ?? 1);
