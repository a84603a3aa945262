const SCALE = 1_000_000;

/** The nearest rank, from 1, of a percentile with up to four decimals. Whole numbers throughout keep it exact. */
export function nearestRank(percent: number, count: number): number {
  const share = Math.round((percent * SCALE) / 100);
  return Math.max(1, Math.floor(count / SCALE) * share + Math.ceil(((count % SCALE) * share) / SCALE));
}
