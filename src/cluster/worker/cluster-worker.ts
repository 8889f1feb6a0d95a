import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { errorMessage } from '../../errors/user-error.js';
import { type FleetJob, WATCH_MS } from '../../fleet/launcher.js';
import { LocalLauncher, type LocalLauncherOptions } from '../../fleet/local-launcher.js';
import type { Capacity, MachineLoad } from '../../fleet/policy/admission.js';
import { EVICTED, EVICTION_GRACE_MS, RunningJobs } from '../../fleet/running-jobs.js';
import { Wakeup } from '../../fleet/wakeup.js';
import { systemClock } from '../../machine/clock.js';
import type { WorkerFacts } from '../../model/cluster.js';
import { runVariables } from '../../model/hooks.js';
import type { ExplainedOutcome, JobResult } from '../../model/jobs.js';
import type { Workspace } from '../../model/workspace.js';
import type { ClusterDatabase } from '../database/cluster-database.js';
import { JobQueues, type QueuedJob } from '../database/job-queues.js';
import type { Heartbeat } from '../messages.js';
import {
  assignmentIn,
  JOB_KINDS,
  type JobKind,
  type LockTiming,
  needsBrowser,
  queueNameOf,
  slotsFor,
  slotsOnOffer,
} from '../policy.js';
import { Membership } from './membership.js';
import { WorkerHealth } from './worker-health.js';
import { WorkerJob } from './worker-job.js';

const SHUT_DOWN: ExplainedOutcome = { outcome: 'interrupted', reason: 'signal', detail: 'it was shut down' };
const HAND_BACK_GRACE_MS = 5000;
/** A job that cannot be handed back by then restarts like a dead worker's. */
const HAND_BACK_MS = 30_000;

export interface WorkerSetup {
  readonly facts: WorkerFacts;
  readonly capacity: Capacity;
  readonly timing: LockTiming;
  readonly workspace: Workspace;
  readonly scratchDir: string;
  readonly children: Omit<LocalLauncherOptions, 'orderFor' | 'limitsFor' | 'stopPolicyFor'>;
  say(line: string): void;
  /** The result is null for a job that was lost to another worker. */
  ended(name: string, result: JobResult | null): void;
}

/** Takes jobs from the cluster while this machine has room for them. */
export class ClusterWorker {
  readonly #database: ClusterDatabase;
  readonly #queues: JobQueues;
  readonly #setup: WorkerSetup;
  readonly #launcher: LocalLauncher;
  readonly #membership: Membership;
  readonly #health: WorkerHealth;
  readonly #running: RunningJobs;
  readonly #jobs = new Map<FleetJob, WorkerJob>();
  readonly #wakeup = new Wakeup();
  /** In the order to try them. A kind that had a job goes to the back, so that none starves the others. */
  readonly #mayHaveWork = new Set<JobKind>();
  #facts: WorkerFacts;
  #load: MachineLoad = { totalMb: 0, availableMb: 0, idleCores: 0 };
  #isHandingBack = false;

  constructor(database: ClusterDatabase, setup: WorkerSetup) {
    this.#database = database;
    this.#queues = new JobQueues(database);
    this.#setup = setup;
    this.#facts = setup.facts;
    this.#running = new RunningJobs(setup.capacity, 0, this.#load, systemClock);
    const workerJobOf = (job: FleetJob): WorkerJob => this.#jobs.get(job) as WorkerJob;
    this.#launcher = new LocalLauncher({
      ...setup.children,
      orderFor: async (job) => workerJobOf(job).folder.order(setup.workspace),
      limitsFor: (job) => workerJobOf(job).assignment,
      runVariablesOf: (job) => runVariables(workerJobOf(job).assignment),
      stopPolicyFor: (job) => workerJobOf(job).assignment.stopPolicy,
    });
    this.#health = new WorkerHealth(setup, () => this.#membership.refresh());
    this.#membership = new Membership(database, this.#queues, setup.timing, {
      say: setup.say,
      heartbeat: () => this.#heartbeat(),
      steer: (id, control) => [...this.#jobs.values()].find((workerJob) => workerJob.id === id)?.steer(control),
      work: (queue) => {
        for (const kind of JOB_KINDS) if (!queue || queue === this.#queueOf(kind)) this.#mayHaveWork.add(kind);
        this.#wakeup.wake();
      },
    });
  }

  async join(): Promise<void> {
    await this.#watch();
    this.#health.checkFiles();
    await this.#membership.join();
  }

  /** Resolves once it has been drained. */
  async run(): Promise<void> {
    const watch = (): void => void this.#watch().catch((error) => this.#setup.say(`warning: ${errorMessage(error)}`));
    const watching = setInterval(watch, WATCH_MS);
    while (!this.#facts.draining || this.#jobs.size > 0) {
      if (!(await this.#takeJob())) await this.#wakeup.waitAtMost(WATCH_MS);
    }
    clearInterval(watching);
    this.#health.close();
    await this.#membership.leave();
  }

  /** Takes no more jobs, and says how many it still has. */
  drain(): number {
    this.#facts = { ...this.#facts, draining: true };
    this.#membership.refresh();
    this.#wakeup.wake();
    return this.#jobs.size;
  }

  /** After `drain`: stops its jobs, for other workers to continue. */
  handBack(): void {
    this.#isHandingBack = true;
    for (const workerJob of this.#jobs.values()) this.#handBack(workerJob);
  }

  #handBack(workerJob: WorkerJob): void {
    workerJob.attempt.stop(SHUT_DOWN, HAND_BACK_GRACE_MS);
    setTimeout(() => workerJob.giveUp(), HAND_BACK_MS).unref();
  }

  async #takeJob(): Promise<boolean> {
    const kind = [...this.#mayHaveWork].find((candidate) => this.#hasRoomFor(candidate));
    if (!kind) return false;
    this.#mayHaveWork.delete(kind);
    // Membership reports an outage, and has us try again after it.
    const queued = await this.#queues.take(this.#queueOf(kind), randomUUID(), this.#setup.timing).catch(() => {});
    if (!queued) return true;
    this.#mayHaveWork.add(kind);
    this.#begin(queued, kind);
    return true;
  }

  #hasRoomFor(kind: JobKind): boolean {
    const browser = needsBrowser(kind);
    const taken = [...this.#jobs.keys()].filter((job) => job.cloudflare || !browser).length;
    const { cloudflareMb, regularMb } = this.#setup.capacity.budget;
    const need = { expectedMb: browser ? cloudflareMb : regularMb, recorded: false };
    return !this.#health.fault && taken < slotsFor(this.#facts, kind) && this.#running.admissionOf(need, 0) === 'start';
  }

  #begin(queued: QueuedJob, kind: JobKind): void {
    const { scratchDir, timing, say, ended } = this.#setup;
    const assignment = assignmentIn(queued.data, kind);
    if (!assignment) {
      say(`warning: passing over a job that does not belong in the queue ${this.#queueOf(kind)}`);
      queued.moveToFailed(new Error('it does not belong in this queue'), queued.token ?? '', false).catch(() => {});
      return;
    }
    const context = {
      database: this.#database,
      launcher: this.#launcher,
      health: this.#health,
      timing,
      worker: this.#facts.name,
    };
    const workerJob = new WorkerJob(queued, assignment, join(scratchDir, randomUUID()), context);
    const name = `${assignment.project}/${assignment.spider}`;
    this.#jobs.set(workerJob.attempt.job, workerJob);
    this.#running.add(workerJob.attempt);
    if (this.#isHandingBack) this.#handBack(workerJob);
    say(`${name} started`);
    void workerJob.run().then((result) => {
      this.#jobs.delete(workerJob.attempt.job);
      this.#running.remove(workerJob.attempt);
      this.#wakeup.wake();
      ended(name, result);
    });
  }

  async #watch(): Promise<void> {
    for (const workerJob of this.#jobs.values()) workerJob.watch();
    this.#load = await this.#launcher.measure();
    this.#running.measured(this.#load);
    this.#running.chooseEviction()?.stop(EVICTED, EVICTION_GRACE_MS);
  }

  #heartbeat(): Heartbeat {
    const jobs = [...this.#jobs.values()].map(({ id, attempt }) => [
      id,
      { ...attempt.progress(), contact: attempt.figures.contact },
    ]);
    const slots = slotsOnOffer(this.#setup.capacity, this.#jobs.size, this.#hasRoomFor('crawl'));
    return {
      ...this.#facts,
      fault: this.#health.fault,
      load: { ...this.#load, slots },
      jobs: Object.fromEntries(jobs),
    };
  }

  #queueOf(kind: JobKind): string {
    return queueNameOf(kind, this.#facts.version);
  }
}
