const HOUR = 3_600_000;
export const BLOCK_LENGTH = 5 * HOUR;

/** From `start` up to, and not including, `end`. */
export interface Period {
  start: number;
  end: number;
}

/** A call without a timestamp has time 0, and lies only in a period that is open at both ends. */
export const ALL_TIME: Period = { start: -Infinity, end: Infinity };

export const includes = ({ start, end }: Period, time: number): boolean =>
  time ? time >= start && time < end : start === -Infinity && end === Infinity;

const twoDigits = (value: number): string => String(value).padStart(2, '0');

/** 2027-01-04, in local time. */
export function formatDay(time: number): string {
  const date = new Date(time);
  return `${date.getFullYear()}-${twoDigits(date.getMonth() + 1)}-${twoDigits(date.getDate())}`;
}

/** 2027-01-04 09:00, in local time. */
export function formatMinute(time: number): string {
  const date = new Date(time);
  return `${formatDay(time)} ${twoDigits(date.getHours())}:${twoDigits(date.getMinutes())}`;
}

/** The local day around a time, which is not always 24 hours long. */
export function dayOf(time: number): Period {
  const date = new Date(time);
  const midnight = (days: number) => new Date(date.getFullYear(), date.getMonth(), date.getDate() + days).getTime();
  return { start: midnight(0), end: midnight(1) };
}

/** The local day written as 2027-01-04 or 20270104, or nothing when there is no such day. */
export function parseDay(text: string): Period | undefined {
  const [, year, , month, day] = /^([1-9]\d{3})(-?)(\d\d)\2(\d\d)$/.exec(text) ?? [];
  const noon = new Date(Number(year), Number(month) - 1, Number(day), 12).getTime();
  return formatDay(noon) === `${year}-${month}-${day}` ? dayOf(noon) : undefined;
}

/** A block opens at the whole hour of the first request after the previous block, and lasts five hours. */
export function blocksOf(times: Iterable<number>): Period[] {
  const hours = new Set<number>();
  for (const time of times) if (time) hours.add(Math.floor(time / HOUR));
  const blocks: Period[] = [];
  for (const hour of Float64Array.from(hours).sort()) {
    const start = hour * HOUR;
    if (start >= (blocks.at(-1)?.end ?? -Infinity)) blocks.push({ start, end: start + BLOCK_LENGTH });
  }
  return blocks;
}

/** The last of these sorted periods to start at or before a time. */
export function periodAt(periods: Period[], time: number): Period | undefined {
  let [low, high] = [0, periods.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((periods[middle] as Period).start <= time) low = middle;
    else high = middle;
  }
  return periods[low];
}
