import type { Clock } from '../machine/clock.js';
import type { ExplainedOutcome } from '../model/jobs.js';
import type { Attempt } from './attempt.js';
import { leftOut, secondsNeeded, stoppingSeconds, type Timed } from './policy/deadline.js';
import type { JobQueue } from './policy/job-queue.js';
import { wontFitFromHere } from './policy/projection.js';

/** The rest of the time for stopping is for publishing and recording. */
const GRACE_SHARE = 0.6;
/** A projection of thousands of jobs is too costly for every heartbeat. */
const PROJECTION_MS_PER_JOB = 5;

/** The time that a run has until its deadline. It goes by the date, since a machine may sleep meanwhile. */
export class RunWindow {
  readonly deadline: number;
  /** How long a job that is stopped at the window's end may take over it. */
  readonly graceMs: number;
  readonly #clock: Clock;
  readonly #endsAt: number;
  readonly #seconds: number;
  #isClosed = false;
  #projected: { readonly until: number; readonly wontFit: readonly string[] } | null = null;

  constructor(deadline: number, graceSeconds: number, clock: Clock) {
    const stoppingMs = 1000 * stoppingSeconds((deadline - clock.date()) / 1000, graceSeconds);
    this.deadline = deadline;
    this.graceMs = Math.max(0, stoppingMs * GRACE_SHARE);
    this.#clock = clock;
    this.#endsAt = deadline - stoppingMs;
    this.#seconds = this.#msLeft / 1000;
  }

  get msToClose(): number {
    return this.#isClosed ? Number.POSITIVE_INFINITY : this.#msLeft;
  }

  get #msLeft(): number {
    return this.#endsAt - this.#clock.date();
  }

  /** True once: at the first call after the time has run out. */
  closesNow(): boolean {
    const closes = this.msToClose <= 0;
    this.#isClosed ||= closes;
    return closes;
  }

  /** The spiders that would not end in time, if each took as long as it did last time. */
  wontFit(running: readonly Attempt[], queue: JobQueue<Timed>, slots: number, delaySeconds: number): readonly string[] {
    const now = this.#clock.now();
    if (this.#projected && now < this.#projected.until) return this.#projected.wontFit;
    const begun = running.map(({ job, figures }) => ({ job, seconds: figures.seconds }));
    const room = { slots, delaySeconds, window: this.#seconds, elapsed: this.#seconds - this.#msLeft / 1000 };
    const wontFit = wontFitFromHere(begun, queue.all(), room);
    this.#projected = { until: now + queue.size * PROJECTION_MS_PER_JOB, wontFit };
    return wontFit;
  }

  /** Why it is too late to start a job, or null. */
  obstacleTo(job: Timed): ExplainedOutcome | null {
    const isTooLate = secondsNeeded(job, this.#seconds) * 1000 >= this.#msLeft;
    return isTooLate ? leftOut(job, this.#seconds, this.deadline) : null;
  }
}
