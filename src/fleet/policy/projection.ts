// How a run would go if every job took as long as it did last time.
import { fittedInto, secondsNeeded, type Timed } from './deadline.js';

export interface Projection<Job> {
  /** In start order. */
  readonly jobs: readonly Job[];
  /** For all the jobs, whatever the deadline. Null when none has a duration on record. */
  readonly seconds: number | null;
  /** The jobs that would not end within the window. */
  readonly wontFit: readonly Job[];
  /** The fewest slots with which all would. Null when they do already, or no number would be enough. */
  readonly slotsToFit: number | null;
}

export interface Room {
  readonly slots: number;
  readonly delaySeconds: number;
  /** Null without a deadline. */
  readonly window: number | null;
  /** The seconds of the window that have gone. */
  readonly elapsed?: number;
}

/** `jobs` are in start order. One without a duration is taken to be as long as the median of the others. */
export function project<Job extends Timed>(jobs: readonly Job[], room: Room): Projection<Job> {
  const { window, slots } = room;
  const median = medianSecondsOf(jobs);
  if (median === undefined || slots === 0) return { jobs, seconds: null, wontFit: [], slotsToFit: null };
  const secondsOf = ({ lastSeconds }: Job): number => lastSeconds ?? median;
  const secondsWith = (count: number): number =>
    [...endsOf(jobs, { ...room, slots: count, window: null }, secondsOf).values()].reduce((a, b) => Math.max(a, b), 0);
  const seconds = secondsWith(slots);
  if (window === null || seconds <= window) return { jobs, seconds, wontFit: [], slotsToFit: null };

  const fitted = fittedInto(jobs, window, slots, secondsOf);
  const ends = endsOf(fitted, room, secondsOf);
  const wontFit = fitted.filter(({ spider }) => (ends.get(spider) ?? Number.POSITIVE_INFINITY) > window);
  let [tooFew, enough] = [slots, jobs.length];
  if (secondsWith(enough) > window) return { jobs: fitted, seconds, wontFit, slotsToFit: null };
  while (enough - tooFew > 1) {
    const middle = (tooFew + enough) >> 1;
    if (secondsWith(middle) <= window) enough = middle;
    else tooFew = middle;
  }
  return { jobs: fitted, seconds, wontFit, slotsToFit: enough };
}

/** For a run that is under way: the spiders that would not end within the window. None while there is nothing to go by. */
export function wontFitFromHere(
  running: readonly { readonly job: Timed; readonly seconds: number }[],
  queued: readonly Timed[],
  room: Room & { readonly window: number },
): string[] {
  const median = medianSecondsOf([...running.map(({ job }) => job), ...queued]);
  if (median === undefined || room.slots === 0) return [];
  const rests = running.map(({ job, seconds }): Timed => {
    return { ...job, after: [], continues: true, lastSeconds: Math.max(0, (job.lastSeconds ?? median) - seconds) };
  });
  const jobs = [...rests, ...queued];
  const ends = endsOf(jobs, room, ({ lastSeconds }) => lastSeconds ?? median, rests.length);
  return jobs
    .map(({ spider }) => spider)
    .filter((spider) => (ends.get(spider) ?? Number.POSITIVE_INFINITY) > room.window);
}

function medianSecondsOf(jobs: readonly Timed[]): number | undefined {
  const known = jobs.flatMap(({ lastSeconds }) => lastSeconds ?? []).sort((a, b) => a - b);
  return known[known.length >> 1];
}

/** When each job that starts would end, by the supervisor's rule: a free slot takes the first job that is ready. */
function endsOf<Job extends Timed>(
  jobs: readonly Job[],
  { slots, delaySeconds, window, elapsed = 0 }: Room,
  secondsOf: (job: Job) => number,
  alreadyRunning = 0,
): Map<string, number> {
  const names = new Set(jobs.map(({ spider }) => spider));
  const queued = new Set(jobs.slice(alreadyRunning));
  const ends = new Map(jobs.slice(0, alreadyRunning).map((job) => [job.spider, elapsed + secondsOf(job)]));
  let running = [...ends.values()];
  let now = elapsed;
  const isOver = (name: string): boolean => !names.has(name) || (ends.get(name) ?? Number.POSITIVE_INFINITY) <= now;
  const nextReady = (): Job | undefined => {
    for (const job of queued) {
      if (window !== null && secondsNeeded(job, window) >= window - now) queued.delete(job);
      else if (job.after.every(isOver)) return job;
    }
    return undefined;
  };
  while (queued.size > 0) {
    const job = running.length < slots ? nextReady() : undefined;
    if (job) {
      queued.delete(job);
      ends.set(job.spider, now + secondsOf(job));
      running.push(now + secondsOf(job));
      now += delaySeconds;
    } else if (running.length === 0) {
      break;
    } else {
      now = Math.max(
        now,
        running.reduce((a, b) => Math.min(a, b)),
      );
      running = running.filter((end) => end > now);
    }
  }
  return ends;
}
