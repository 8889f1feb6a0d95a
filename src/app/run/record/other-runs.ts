import type { UpstreamState } from '../../../fleet/policy/upstreams.js';
import { jobOf } from '../../../store/job-records.js';
import { liveJobsOf, runThatEndedSince } from '../../../store/live-jobs.js';
import { runById } from '../../../store/run-records.js';
import { isInQueue } from '../../../store/start-records.js';
import type { Store } from '../../../store/store.js';
import type { RunRow } from '../../../store/tables.js';

/** Follows the spiders that a run waits for through the workspace's other runs. */
export class OtherRuns {
  readonly #store: Store;
  readonly #own: RunRow;
  readonly #isAlive: (supervisor: string) => boolean;
  /** By spider: the run in which it was last seen unfinished. */
  readonly #seenIn = new Map<string, string>();

  constructor(store: Store, own: RunRow, isAlive: (supervisor: string) => boolean) {
    this.#store = store;
    this.#own = own;
    this.#isAlive = isAlive;
  }

  sawIn(run: string, spider: string): void {
    this.#seenIn.set(spider, run);
  }

  /** For a run that has waited in the queue: what has become of these spiders meanwhile counts too. */
  lookBack(spiders: readonly string[], askedAt: number): void {
    for (const spider of new Set(spiders)) {
      const run = runThatEndedSince(this.#store, { project: this.#own.project, spider }, askedAt);
      if (run !== undefined) this.sawIn(run, spider);
    }
  }

  /** Null for a spider that no other run has had since this one began. */
  stateOf(spider: string): UpstreamState | null {
    const isLive = (id: string): boolean => {
      const run = runById(this.#store, id);
      return id !== this.#own.id && run?.status === 'running' && !isInQueue(run) && this.#isAlive(run.supervisor);
    };
    const jobs = liveJobsOf(this.#store, this.#own.project, spider).filter(({ run }) => isLive(run));
    const live = jobs.find(({ startedAt }) => startedAt !== null) ?? jobs[0];
    if (live) this.#seenIn.set(spider, live.run);
    const run = this.#seenIn.get(spider);
    if (run === undefined) return null;
    const job = jobOf(this.#store, run, spider);
    if (live || (job && job.state !== 'done' && isLive(run))) return 'live';
    // A trial has published nothing.
    return (job?.outcome === 'ok' || job?.reason === 'already-done') && !runById(this.#store, run)?.trial
      ? 'ok'
      : 'failed';
  }
}
