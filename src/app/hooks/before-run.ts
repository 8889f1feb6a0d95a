import { UserError } from '../../errors/user-error.js';
import { WATCH_MS } from '../../fleet/launcher.js';
import { stopPolicyOf } from '../../fleet/policy/run-settings.js';
import { CANCELLED, type RunStop, stopForCancel, stopForSignal } from '../../fleet/policy/run-stop.js';
import { ProcessKeeper } from '../../machine/processes/process-keeper.js';
import type { ExplainedOutcome } from '../../model/jobs.js';
import type { RunReport } from '../../model/runs.js';
import { runtimeDir, type Workspace } from '../../model/workspace.js';
import { settleOpenJobs } from '../../store/job-records.js';
import { closeRun, runById, updateRun } from '../../store/run-records.js';
import { isCancelAsked } from '../../store/steering-records.js';
import type { Store } from '../../store/store.js';
import type { BegunRun } from '../run/plan/run-request.js';
import { type Beginning, recordBeginning } from './begin-run.js';
import { HookQueue } from './hook-queue.js';
import { failureOf, warningsOfHooks } from './hook-results.js';
import { cutOffBefore } from './plan-hooks.js';

const HEARTBEAT_MS = 1000;
const NOT_STARTED = {
  status: 'interrupted',
  exitStatus: 255,
  queued: { outcome: 'not-started', reason: 'halted', detail: 'the run could not start' },
} as const;
const TOO_LATE: ExplainedOutcome = { outcome: 'failed', reason: 'exit', detail: 'still running at the deadline' };

/** A run while its `beforeRun` hook runs and its plan is made. It is on record, so it can be seen, cancelled and resumed. */
export class BeforeRun {
  /** Null when the hook has succeeded, and the report when the run was interrupted. Rejects when the hook has failed. */
  readonly finished: Promise<RunReport | null>;
  readonly begun: BegunRun;
  readonly #store: Store;
  readonly #keeper: ProcessKeeper;
  readonly #queue: HookQueue;
  #stop: RunStop | null = null;
  #isClosed = false;

  /** Null when another run has all the due spiders by now. */
  static async start(workspace: Workspace, store: Store, beginning: Beginning): Promise<BeforeRun | null> {
    const keeper = new ProcessKeeper(runtimeDir(workspace), stopPolicyOf(beginning.settings));
    let recorded: ReturnType<typeof recordBeginning> = null;
    try {
      recorded = recordBeginning(store, beginning, keeper.supervisor);
    } finally {
      if (!recorded) await keeper.close();
    }
    return recorded && new BeforeRun(workspace, store, beginning, keeper, recorded);
  }

  private constructor(
    workspace: Workspace,
    store: Store,
    beginning: Beginning,
    keeper: ProcessKeeper,
    { begun, hook }: NonNullable<ReturnType<typeof recordBeginning>>,
  ) {
    this.begun = begun;
    this.#store = store;
    this.#keeper = keeper;
    // A run that cannot write logs says so once it has started.
    this.#queue = new HookQueue({ workspace, config: beginning.config, keeper, logFault(): void {} }, store);
    const began = performance.now();
    const timer = this.#watch(beginning);
    this.finished = this.#queue.run(hook).then(async (ended) => {
      clearInterval(timer);
      const stop = this.#stop;
      if (!stop && ended.state === 'ok') return null;
      await this.close(stop ?? NOT_STARTED);
      if (!stop) throw new UserError(`no spider was started, because ${failureOf(ended)}`);
      const seconds = Math.round(performance.now() - began) / 1000;
      const { run, project } = ended;
      const closure = { status: 'interrupted', exitStatus: stop.exitStatus ?? 255 } as const;
      return { run, project, ...closure, seconds, errors: [], warnings: warningsOfHooks([ended]), jobs: [] };
    });
  }

  /** For a plan that has turned out to have no job. */
  closeAsIdle(): Promise<void> {
    const queued = { outcome: 'skipped', reason: 'not-due', detail: 'the run had nothing to do' } as const;
    return this.close({ status: 'finished', exitStatus: 0, queued });
  }

  interrupt(signal: NodeJS.Signals): void {
    this.#halt(stopForSignal(signal));
  }

  /** After `interrupt`: no more grace. */
  kill(): void {
    this.#queue.stop(CANCELLED, 0);
  }

  /** Ends the run too, unless a supervisor has taken it over. Only the first call counts. */
  async close({ status, exitStatus, queued }: Omit<RunStop, 'running'> = NOT_STARTED): Promise<void> {
    if (this.#isClosed) return;
    this.#isClosed = true;
    const store = this.#store;
    try {
      store.writeTransaction(() => {
        const run = runById(store, this.begun.id);
        if (run?.supervisor !== this.#keeper.supervisor) return;
        settleOpenJobs(store, run.id, queued);
        closeRun(store, run, { status, exitStatus, endedAt: Date.now() });
      });
    } finally {
      await this.#keeper.close();
    }
  }

  #halt(stop: RunStop): void {
    this.#stop ??= stop;
    this.#queue.stop(stop.running ?? CANCELLED);
  }

  #watch({ settings: { until, grace } }: Beginning): NodeJS.Timeout {
    const cutOff = until === null ? null : cutOffBefore(until, (until - Date.now()) / 1000, grace);
    let seenAt = Date.now();
    return setInterval(() => {
      const now = Date.now();
      if (cutOff && now >= cutOff.at) this.#queue.stop(TOO_LATE, cutOff.graceMs);
      try {
        if (isCancelAsked(this.#store, this.begun.id)) this.#halt(stopForCancel());
        if (now - seenAt < HEARTBEAT_MS) return;
        seenAt = now;
        updateRun(this.#store, this.begun.id, { seenAt });
      } catch {
        // The next look may find the database free again.
      }
    }, WATCH_MS);
  }
}
