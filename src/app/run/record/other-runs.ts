import { circlesIn } from '../../../fleet/policy/dependencies.js';
import type { UpstreamState } from '../../../fleet/policy/upstreams.js';
import { jobOf, type OpenJob, openJobsOf } from '../../../store/job-records.js';
import { liveJobsOf, runThatEndedSince } from '../../../store/live-jobs.js';
import { findRuns, runById } from '../../../store/run-records.js';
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
    const isLive = (id: string): boolean => id !== this.#own.id && this.#isUnderWay(runById(this.#store, id));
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

  /** Each run keeps the `after` that it read at its start, so runs can make a circle that no definitions ever had. */
  circles(): Map<string, string[]> {
    const runs = findRuns(this.#store, { project: this.#own.project, status: 'running' });
    const ids = runs.filter((run) => !run.trial && this.#isUnderWay(run)).map(({ id }) => id);
    const waiting = openJobsOf(this.#store, ids).filter(({ after, startedAt }) => after !== null && startedAt === null);
    const keyOf = (run: string, spider: string): string => `${run} ${spider}`;
    const jobs = new Map(waiting.map((job) => [keyOf(job.run, job.spider), job]));
    const awaited = (run: string, spider: string): string[] => {
      const keys = ids.map((id) => keyOf(id, spider)).filter((key) => jobs.has(key));
      const own = keys.length > 0 && jobOf(this.#store, run, spider);
      return own && own.reason !== 'already-running' ? [keyOf(run, spider)] : keys;
    };
    const dependents = [...jobs].map(([key, { run, after }]) => ({
      spider: key,
      after: (JSON.parse(after ?? '[]') as string[]).flatMap((name) => awaited(run, name)),
    }));
    const found = new Map<string, string[]>();
    for (const circle of circlesIn(dependents)) {
      const members = circle.map((key) => jobs.get(key) as OpenJob);
      const names = members.map(({ spider }) => spider);
      const at = members.findIndex(({ run }) => run === this.#own.id);
      if (at !== -1) found.set(names[at] as string, [...names.slice(at), ...names.slice(0, at)]);
    }
    return found;
  }

  #isUnderWay(run: RunRow | undefined): boolean {
    return run?.status === 'running' && !isInQueue(run) && this.#isAlive(run.supervisor);
  }
}
