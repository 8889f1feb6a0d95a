export interface WorkLeft {
  /** How long the spider took last time. */
  readonly lastSeconds: number | null;
  readonly elapsedSeconds: number;
}

/** Seconds until the run ends, or null while there is nothing to go by. `typicalSeconds` stands in for new spiders. */
export function estimateSecondsLeft(
  work: readonly WorkLeft[],
  typicalSeconds: number | null,
  parallelism: number,
): number | null {
  const known = work.flatMap((job) => job.lastSeconds ?? []);
  const typical = typicalSeconds ?? known.reduce((sum, seconds) => sum + seconds, 0) / known.length;
  if (Number.isNaN(typical)) return null;
  let sum = 0;
  let longest = 0;
  for (const { lastSeconds, elapsedSeconds } of work) {
    // Past its estimate, a job is taken to need as long again as it has overrun. So the figure grows with the delay.
    const left = Math.max(Math.abs((lastSeconds ?? typical) - elapsedSeconds), elapsedSeconds / 10);
    sum += left;
    longest = Math.max(longest, left);
  }
  return Math.max(longest, sum / Math.max(1, parallelism));
}
