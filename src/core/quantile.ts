/** Which of a sorted list's places stands for a share that falls between two. */
const RANKS = {
  nearest: (share: number, count: number) => Math.ceil(share * count) - 1,
  lower: (share: number, count: number) => Math.floor(share * (count - 1)),
  upper: (share: number, count: number) => Math.floor(share * count),
};

export const quantile = (values: number[], share: number, rank: keyof typeof RANKS = 'lower'): number | undefined =>
  Float64Array.from(values).sort()[RANKS[rank](share, values.length)];
