import { setTimeout as sleep } from 'node:timers/promises';
import { errorMessage, UserError } from '../../../errors/user-error.js';
import { builtProgram } from '../../../machine/processes/built-programs.js';
import { startDetached } from '../../../machine/processes/detached-program.js';
import type { Workspace } from '../../../model/workspace.js';
import { runById, updateRun } from '../../../store/run-records.js';
import {
  addStart,
  countQueuedJobs,
  countQueuedRuns,
  isInQueue,
  NO_SUPERVISOR,
  takenStarts,
} from '../../../store/start-records.js';
import type { Store } from '../../../store/store.js';
import { printable, withoutPasswords } from '../../../text/printable.js';
import { grouped } from '../../../text/wording.js';
import { whyIdle } from '../execute/detached-run.js';
import type { RunPlan } from '../plan/plan-run.js';
import { ListingFailure } from '../record/listing-failure.js';
import { recordRun, settleEmptyPlan } from '../record/open-run.js';
import {
  dropOutdatedWaits,
  needsOwnCrawl,
  planStart,
  type QueuedRequest,
  type StoredStart,
  slotsFor,
  storedAfter,
} from './plan-start.js';
import { isQueueServed } from './queue-lock.js';
import { startWithRoom } from './slot-use.js';

export const MAX_QUEUED_RUNS = 2000;
const MAX_QUEUED_JOBS = 100_000;
const LOOK_MS = 1000;
const REST_AFTER_FAULT_MS = 5000;
const POLL_MS = 25;
const BEGIN_WITHIN_MS = 10_000;

export class QueueFullError extends UserError {
  override readonly name: string = 'QueueFullError';
}

export type QueuedStart =
  { readonly run: string; readonly inQueue: boolean } | { readonly run: null; readonly reason: string };

/** The server's side of the queue: it stores starts, and sees to it that a process is there to take them. */
export class StartQueue {
  readonly #workspace: Workspace;
  readonly #store: Store;
  readonly #warn: (line: string) => void;
  #turn: Promise<unknown> = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;
  #child: 'none yet' | 'alive' | 'ended' = 'none yet';
  #notBefore = 0;
  #lastWarning = '';

  constructor(workspace: Workspace, store: Store, warn: (line: string) => void) {
    this.#workspace = workspace;
    this.#store = store;
    this.#warn = warn;
  }

  /** Takes up what an earlier server left, and looks after the queue until `close`. */
  open(): void {
    this.#serve();
    this.#timer = setInterval(() => this.#serve(), LOOK_MS);
  }

  close(): void {
    clearInterval(this.#timer);
  }

  /** Resolves once the run has begun, or at once if it has to wait. Throws a QueueFullError, or what `check` does. */
  async add(request: QueuedRequest, check?: () => Promise<void>): Promise<QueuedStart> {
    const askedAt = Date.now();
    // In turn, so that starts keep their order, and a burst does not hold hundreds of copies of the project.
    const stored = this.#turn.then(check).then(() => this.#plan(request, askedAt));
    this.#turn = stored.catch(() => {});
    const start = await stored;
    if (start.run === null) return start;
    this.#serve();
    const deadline = performance.now() + BEGIN_WITHIN_MS;
    while (this.#isBeginning(start.run) && performance.now() < deadline) await sleep(POLL_MS);
    return { run: start.run, inQueue: isInQueue(runById(this.#store, start.run)) };
  }

  async #plan(request: QueuedRequest, askedAt: number): Promise<QueuedStart> {
    this.#requireRoom(1);
    let plan: RunPlan;
    try {
      plan = await planStart(this.#workspace, this.#store, request, askedAt);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      if (error instanceof ListingFailure) error.putOnRecord();
      return { run: null, reason: printable(withoutPasswords(error.message)) };
    }
    if (settleEmptyPlan(this.#store, plan)) return { run: null, reason: whyIdle(request) };
    return this.#store.writeTransaction(() => {
      this.#requireRoom(plan.fleet.jobs.length);
      const { resumed } = plan;
      if (resumed && runById(this.#store, resumed.id)?.endedAt !== resumed.endedAt) {
        return { run: null, reason: `run ${resumed.id} has just been resumed; see crawlctl status` };
      }
      const { id: run } = recordRun(this.#workspace, this.#store, plan, NO_SUPERVISOR);
      const stored: StoredStart = { request, fresh: plan.resumed ? [...plan.fresh] : [] };
      const [ownCrawl, local] = [needsOwnCrawl(request) ? 1 : 0, plan.cluster ? 0 : 1] as const;
      const waits = { until: plan.hooks.until, after: storedAfter(plan) };
      if (waits.after !== null) dropOutdatedWaits(this.#store, plan);
      addStart(this.#store, { run, request: JSON.stringify(stored), askedAt, ownCrawl, local, ...waits });
      updateRun(this.#store, run, { slots: slotsFor(plan) });
      return { run, inQueue: true };
    });
  }

  #requireRoom(jobs: number): void {
    const queued = countQueuedRuns(this.#store);
    if (queued < MAX_QUEUED_RUNS && (queued === 0 || countQueuedJobs(this.#store) + jobs <= MAX_QUEUED_JOBS)) return;
    const limit = `${grouped(MAX_QUEUED_RUNS)} runs, with ${grouped(MAX_QUEUED_JOBS)} spiders in all`;
    throw new QueueFullError(`the queue is full: it holds ${limit}; try again later, or cancel some`);
  }

  #isBeginning(run: string): boolean {
    if (!isInQueue(runById(this.#store, run))) return false;
    return startWithRoom(this.#store)?.run === run || takenStarts(this.#store).some((taken) => taken.run === run);
  }

  #serve(): void {
    try {
      if (this.#child === 'alive' && isQueueServed(this.#workspace)) this.#notBefore = 0;
      if (performance.now() < this.#notBefore || countQueuedRuns(this.#store) === 0) return;
      if (this.#child === 'none yet' || !isQueueServed(this.#workspace)) this.#spawn();
    } catch (error) {
      this.#fault(errorMessage(error));
    }
  }

  #spawn(): void {
    const { home, dataDir } = this.#workspace;
    // Empty rather than absent, or the workspace's .env would put it back.
    const env = { ...process.env, PARALLEL_CRAWL_API_KEY: '' };
    const file = builtProgram('queue-supervisor');
    const { ended } = startDetached({ file, args: [home], input: '', cwd: home, env, scratchDir: dataDir });
    this.#child = 'alive';
    // Until it has taken its lock, or ended.
    this.#notBefore = Number.POSITIVE_INFINITY;
    void ended.then(({ exitCode, lastLine }) => {
      this.#child = 'ended';
      this.#notBefore = 0;
      if (exitCode === 0) this.#lastWarning = '';
      else this.#fault(lastLine || 'it was killed');
    });
  }

  #fault(cause: string): void {
    this.#notBefore = performance.now() + REST_AFTER_FAULT_MS;
    if (cause !== this.#lastWarning) this.#warn(`the queue's supervisor failed, and will be started again: ${cause}`);
    this.#lastWarning = cause;
  }
}
