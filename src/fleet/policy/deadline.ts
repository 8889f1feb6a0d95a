// What a run does about `--until`. Times are in seconds, and a window is the time from the run's start to its stop.
import type { ExplainedOutcome } from '../../model/jobs.js';
import { formatDuration } from '../../text/duration.js';
import { localTime } from '../../text/wording.js';
import { byUrgency, type Orderable } from './order.js';
import type { RunStop } from './run-stop.js';

/** Durations vary, so a job is started if it would fit by being this much quicker than last time. */
const QUICK_NIGHT = 0.85;
/** A job that is barely longer than the window gets its chance only at the window's start. */
const MOST_OF_A_WINDOW = 0.95;
const BARELY_LONGER = 1.25;
/** A site may have shrunk since, so even a command that was far too long is tried now and then. */
const TRIED_AGAIN_EVERY = 3;
/** For publishing, recording and the summary. */
const CLOSING_SECONDS = 5;

export interface Timed extends Orderable {
  /** It goes on from a checkpoint, so no part of it is wasted. */
  readonly continues: boolean;
}

/** How long before the deadline the jobs are stopped: their grace, but no more than a tenth of the time there is. */
export function stoppingSeconds(secondsLeft: number, graceSeconds: number): number {
  return Math.min(graceSeconds + CLOSING_SECONDS, Math.max(secondsLeft / 10, Math.min(0.5, secondsLeft / 2)));
}

export function canNeverFit({ continues, lastSeconds }: Timed, window: number): boolean {
  return !continues && (lastSeconds ?? 0) > window;
}

/** The time that must be left for a job to be worth starting. */
export function secondsNeeded({ continues, lastSeconds, timesLeftOut }: Timed, window: number): number {
  if (continues || lastSeconds === null) return 0;
  const isTried = lastSeconds <= window * BARELY_LONGER || timesLeftOut % TRIED_AGAIN_EVERY === TRIED_AGAIN_EVERY - 1;
  return isTried ? QUICK_NIGHT * Math.min(lastSeconds, window * MOST_OF_A_WINDOW) : Number.POSITIVE_INFINITY;
}

/**
 * Moves to the back the jobs that the window has no room for, and otherwise keeps the order. Room goes to the most
 * urgent, and then to the shortest, so that as few as possible are left out.
 */
export function fittedInto<Job extends Timed>(
  jobs: readonly Job[],
  window: number,
  slots: number,
  secondsOf: (job: Job) => number,
): Job[] {
  const byName = new Map(jobs.map((job) => [job.spider, job]));
  const wanted = jobs.toSorted((a, b) => byUrgency(a, b) || secondsOf(a) - secondsOf(b));
  const chosen = new Set<Job>();
  const refused = new Set<Job>();
  let room = window * slots;
  for (const job of wanted) {
    const chain = new Set(chosen.has(job) ? [] : [job]);
    for (const link of chain) {
      const upstream = refused.has(link) ? [] : link.after.flatMap((name) => byName.get(name) ?? []);
      for (const other of upstream) if (!chosen.has(other)) chain.add(other);
    }
    const cost = [...chain].reduce((sum, link) => sum + Math.min(secondsOf(link), window), 0);
    if (cost > room || [...chain].some((link) => refused.has(link) || secondsNeeded(link, window) > window)) {
      refused.add(job);
    } else {
      room -= cost;
      for (const link of chain) chosen.add(link);
    }
  }
  return [...jobs.filter((job) => chosen.has(job)), ...wanted.filter((job) => !chosen.has(job))];
}

export function leftOut(job: Timed, window: number, deadline: number): ExplainedOutcome {
  const detail = canNeverFit(job, window)
    ? `it takes about ${formatDuration(job.lastSeconds ?? 0)}, and the whole run had ${formatDuration(window)}; start earlier, split it, or give Scrapy a JOBDIR`
    : `too little time was left before ${localTime(deadline)}`;
  return { outcome: 'not-started', reason: 'deadline', detail };
}

/** Reaching the deadline is no failure, so the run counts as finished. */
export function stopForDeadline(deadline: number): RunStop {
  const by = localTime(deadline);
  return {
    status: 'finished',
    running: { outcome: 'interrupted', reason: 'deadline', detail: `it was stopped to end by ${by}` },
    queued: { outcome: 'not-started', reason: 'deadline', detail: `too little time was left before ${by}` },
    exitStatus: null,
  };
}
