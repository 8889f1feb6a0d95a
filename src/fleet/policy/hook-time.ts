// How a deadline is shared between a run's jobs and the hooks that follow them. Times are in seconds.

/** A hook that was cut short has shown only that it needs more, so its share grows from night to night. */
const SLOW_NIGHT = 1.5;
const LEAST_SECONDS = 60;
const LEAST_SHARE = 0.1;
const GREATEST_SHARE = 0.25;

/** The time to keep free for one kind of hook, given how long it has taken lately. */
export function secondsToKeepFor(recent: readonly number[], secondsLeft: number): number {
  const least = Math.min(LEAST_SECONDS, secondsLeft * LEAST_SHARE);
  return Math.max(0, Math.min(Math.max(least, SLOW_NIGHT * Math.max(0, ...recent)), secondsLeft * GREATEST_SHARE));
}
