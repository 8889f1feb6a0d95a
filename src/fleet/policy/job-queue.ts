/** Jobs that have yet to start. One that was put off goes before any new job, once its time has come. */
export class JobQueue<Job> {
  readonly #fresh: Set<Job>;
  readonly #readyAt = new Map<Job, number>();

  constructor(jobs: Iterable<Job>) {
    this.#fresh = new Set(jobs);
  }

  get size(): number {
    return this.#fresh.size + this.#readyAt.size;
  }

  /** Looks, and takes nothing. */
  next(now: number, isEligible: (job: Job) => boolean): Job | undefined {
    for (const [job, readyAt] of this.#readyAt) if (readyAt <= now && isEligible(job)) return job;
    for (const job of this.#fresh) if (isEligible(job)) return job;
    return undefined;
  }

  /** The next moment after `now` at which a job that was put off becomes ready. */
  nextReadyAt(now: number): number {
    let earliest = Number.POSITIVE_INFINITY;
    for (const readyAt of this.#readyAt.values()) if (readyAt > now) earliest = Math.min(earliest, readyAt);
    return earliest;
  }

  putOff(job: Job, readyAt: number): void {
    this.#fresh.delete(job);
    this.#readyAt.set(job, readyAt);
  }

  remove(job: Job): void {
    this.#fresh.delete(job);
    this.#readyAt.delete(job);
  }

  all(): Job[] {
    return [...this.#readyAt.keys(), ...this.#fresh];
  }
}
