import type { JobOutput } from '../../fleet/job-output.js';
import type { FleetJob, LaunchedJob, Launcher } from '../../fleet/launcher.js';
import type { MachineLoad } from '../../fleet/policy/admission.js';
import type { ClusterAddress } from '../../model/cluster.js';
import { VERSION } from '../../model/version.js';
import { ClusterDatabase } from '../database/cluster-database.js';
import { explainFault } from '../database/faults.js';
import { JobQueues } from '../database/job-queues.js';
import { spidersWithMailbox } from '../database/mailboxes.js';
import { clusterLoad, clusterSlots, type JobKind, kindOfJob } from '../policy.js';
import { ClusterView } from './cluster-view.js';
import type { JobFiles } from './job-files.js';
import type { Inheritance } from './leftover-jobs.js';
import { RemoteJob } from './remote-job.js';
import { WaitTimeouts } from './wait-timeouts.js';

/** A run that is ending waits this long for an absent database. */
const CLOSE_TIMEOUT_MS = 10_000;

export interface ClusterRun {
  readonly address: ClusterAddress;
  readonly workspace: string;
  readonly project: string;
  readonly jobs: readonly FleetJob[];
  readonly waitSeconds: number;
  readonly inherits: Inheritance;
  filesFor(job: FleetJob, output: JobOutput): Promise<JobFiles>;
  notice(message: string): void;
  giveUp(detail: string): void;
}

/** Runs each job on a worker. It queues no more than the workers have slots for, so the supervisor's order holds. */
export class ClusterLauncher implements Launcher {
  readonly #run: ClusterRun;
  readonly #database: ClusterDatabase;
  readonly #queues: JobQueues;
  readonly #timeouts: WaitTimeouts;
  readonly #view: ClusterView;
  readonly #closed = new AbortController();
  /** Spiders that an earlier run left in the cluster. They have their slot already, or need none. */
  readonly #inherited = new Set<string>();
  // All by spider. A job holds a slot until it ends, and stays in the cluster until its result is on record here.
  readonly #slots = new Map<string, JobKind>();
  readonly #jobs = new Map<string, RemoteJob>();
  readonly #releases = new Map<string, Promise<void>>();

  private constructor(run: ClusterRun, database: ClusterDatabase) {
    this.#run = run;
    this.#database = database;
    this.#queues = new JobQueues(database);
    const kinds = new Set(run.jobs.map(kindOfJob));
    this.#timeouts = new WaitTimeouts({ ...run, version: VERSION, label: database.label, kinds });
    this.#view = new ClusterView(database, this.#timeouts, {
      event: (event, spider) => {
        for (const job of spider === undefined ? this.#jobs.values() : [this.#jobs.get(spider)])
          job?.watch?.wake(event);
      },
      outage: (lastedMs) => {
        if (lastedMs > CLOSE_TIMEOUT_MS) for (const job of this.#jobs.values()) job.abandonIfStopping();
      },
    });
  }

  static async open(run: ClusterRun): Promise<ClusterLauncher> {
    const database = await ClusterDatabase.open(run.address);
    try {
      const launcher = new ClusterLauncher(run, database);
      const withMailbox = new Set(await spidersWithMailbox(database, run.workspace, run.project));
      for (const { spider } of run.jobs) if (withMailbox.has(spider)) launcher.#inherited.add(spider);
      await launcher.#view.poll();
      return launcher;
    } catch (error) {
      await database.close();
      throw explainFault(error, database.label);
    }
  }

  /** From here on, it may give notice or give up. */
  start(): void {
    void this.#view.keepPolling();
  }

  openings(): ((job: FleetJob) => boolean) | null {
    if (this.#timeouts.outageMs(performance.now()) !== null) return null;
    const hasRoom = this.#slots.size < clusterLoad(this.#view.workers, VERSION).slots;
    if (!hasRoom && this.#inherited.size === 0) return null;
    const fits = new Map<JobKind, boolean>();
    return (job) => {
      const kind = kindOfJob(job);
      if (!fits.has(kind)) fits.set(kind, hasRoom && this.#hasRoomFor(kind));
      return fits.get(kind) === true || this.#inherited.has(job.spider);
    };
  }

  async launch(job: FleetJob, output: JobOutput): Promise<LaunchedJob> {
    const { workspace, inherits, notice, filesFor } = this.#run;
    const { spider } = job;
    const kind = kindOfJob(job);
    this.#slots.set(spider, kind);
    this.#inherited.delete(spider);
    try {
      // Otherwise a retry would find the previous attempt's mailbox, and adopt it as a dead run's job.
      await this.#releases.get(spider);
      const strandedBy = (): string | null => this.#timeouts.strandedBy(kind);
      const context = { database: this.#database, queues: this.#queues, workspace, inherits, notice, strandedBy };
      const remote = new RemoteJob(await filesFor(job, output), output, context);
      this.#jobs.set(spider, remote);
      void remote.ended.then(() => this.#slots.delete(spider));
      return remote;
    } catch (error) {
      this.#slots.delete(spider);
      throw error;
    }
  }

  async measure(): Promise<MachineLoad> {
    for (const [id, progress] of this.#view.workers.flatMap((worker) => Object.entries(worker.jobs))) {
      const job = this.#jobs.get(progress.spider);
      if (job?.watch?.label.job === id) job.figures = progress;
    }
    return clusterLoad(this.#view.workers, VERSION);
  }

  /** Call when a spider's attempt is on record. */
  recorded(spider: string): void {
    const job = this.#jobs.get(spider);
    this.#jobs.delete(spider);
    this.#inherited.delete(spider);
    if (!job) return;
    // What cannot be removed now is found by the spider's next start, or swept away by a worker.
    const release = job.release(this.#closed.signal).catch(() => {});
    this.#releases.set(spider, release);
    void release.then(() => this.#releases.delete(spider));
  }

  async close(): Promise<void> {
    this.#view.close();
    const deadline = setTimeout(() => this.#closed.abort(), CLOSE_TIMEOUT_MS);
    await Promise.all(this.#releases.values());
    clearTimeout(deadline);
    await this.#database.close();
  }

  /** A job that no worker can take is launched too, so that it fails rather than waits for ever. */
  #hasRoomFor(kind: JobKind): boolean {
    if (kind === 'crawl' || this.#timeouts.strandedBy(kind) !== null) return true;
    const taken = [...this.#slots.values()].filter((other) => other === kind).length;
    return taken < clusterSlots(this.#view.workers, VERSION, kind);
  }
}
