import { UnrecoverableError } from 'bullmq';
import { explainStorageFault } from '../../errors/storage-fault.js';
import { errorMessage } from '../../errors/user-error.js';
import { Attempt } from '../../fleet/attempt.js';
import { JobOutput } from '../../fleet/job-output.js';
import type { AttemptResult, Launcher } from '../../fleet/launcher.js';
import { systemClock } from '../../machine/clock.js';
import { type ExplainedOutcome, type JobResult, resultWithoutAttempt } from '../../model/jobs.js';
import type { JobChannel } from '../database/chunked-files.js';
import type { ClusterDatabase } from '../database/cluster-database.js';
import type { QueuedJob } from '../database/job-queues.js';
import { setLatestFile, takeTurn } from '../database/mailboxes.js';
import type { Assignment, ChunkedFile, Completion, Control, JobEvent } from '../messages.js';
import { type LockTiming, secondsToNextSnapshot } from '../policy.js';
import { JobFolder } from './job-folder.js';
import { Lease } from './lease.js';
import { Outbox } from './outbox.js';
import type { WorkerHealth } from './worker-health.js';

const CUT_OFF: ExplainedOutcome = {
  outcome: 'interrupted',
  reason: 'crashed',
  detail: 'it was out of touch for too long',
};

export interface WorkerJobContext {
  readonly database: ClusterDatabase;
  readonly launcher: Launcher;
  readonly health: WorkerHealth;
  readonly timing: LockTiming;
  readonly worker: string;
}

/** One job on this worker, from taking its lock to handing in its result. */
export class WorkerJob {
  readonly id: string;
  readonly assignment: Assignment;
  readonly folder: JobFolder;
  readonly attempt: Attempt;
  readonly #queued: QueuedJob;
  readonly #context: WorkerJobContext;
  readonly #lost = new AbortController();
  readonly #channel: JobChannel;
  readonly #lease: Lease;
  readonly #outbox: Outbox;
  readonly #output: JobOutput;
  #uploads = 0;
  #snapshot: { dueAt: number; pages: number | null; sending: Promise<void> | null } | null = null;

  constructor(queued: QueuedJob, assignment: Assignment, path: string, context: WorkerJobContext) {
    this.id = queued.id ?? '';
    this.assignment = assignment;
    this.#queued = queued;
    this.#context = context;
    this.#channel = { database: context.database, job: this.id, signal: this.#lost.signal };
    this.#lease = new Lease(queued, context.timing, () => this.giveUp());
    this.#outbox = new Outbox(this.#channel, this.#turn, () => this.#announce('output'));
    this.folder = new JobFolder(assignment, path);
    const source = this.folder.job.command === null ? 'builtin' : 'command';
    this.#output = new JobOutput(null, (stream, _lines, bytes) => this.#outbox.take(stream, bytes), source);
    this.attempt = new Attempt(this.folder.job, 1, this.#output);
  }

  /** Never rejects. Null if the job stopped being ours, and nothing of it was handed in. */
  async run(): Promise<JobResult | null> {
    try {
      return await this.#work();
    } catch {
      // Left to itself, its lock runs out and another worker takes it.
      return null;
    } finally {
      this.#lease.end();
      this.#lost.abort();
      await this.#snapshot?.sending;
      this.folder.clear();
    }
  }

  steer({ stop, paused, pagesPerSecond }: Control): void {
    if (stop) this.attempt.stop(stop.reason, stop.killWithinMs ?? undefined);
    this.attempt.setPaused(paused);
    this.attempt.setSpeed(pagesPerSecond);
  }

  /** Call a few times a second. It never waits for the database. */
  watch(): void {
    if (this.#lease.isInDoubt) this.attempt.stop(CUT_OFF, this.#context.timing.killWithinMs);
    const snapshot = this.#snapshot;
    const { pages } = this.#output;
    if (!snapshot || performance.now() < snapshot.dueAt || pages === snapshot.pages) return;
    Object.assign(snapshot, { pages, dueAt: Number.POSITIVE_INFINITY });
    // A snapshot that fails only makes a restart begin further back.
    const sent = this.#upload().catch(() => null);
    snapshot.sending = sent.then((file) => {
      snapshot.dueAt = performance.now() + secondsToNextSnapshot(file?.bytes ?? 0) * 1000;
      this.#announce('change');
    });
  }

  /** Another worker may be running the spider already, so this one's child gets no time to save. */
  giveUp(): void {
    this.attempt.stop(CUT_OFF, 0);
    this.#lost.abort();
  }

  get #turn(): number {
    return this.#queued.attemptsStarted;
  }

  async #work(): Promise<JobResult | null> {
    const { database, worker } = this.#context;
    const token = this.#queued.token ?? '';
    const mailbox = await this.#persist(() => takeTurn(database, this.id, this.#turn, worker));
    if (!mailbox || this.#queued.deferredFailure) {
      const why = this.#queued.deferredFailure ?? 'its mailbox is gone';
      await this.#persist(() => this.#queued.moveToFailed(new UnrecoverableError(why), token, false));
      this.#announce('change');
      return null;
    }
    if (this.#turn > 1) this.#announce('change');
    if (mailbox.control) this.steer(mailbox.control);

    const completion = await this.#crawl(mailbox.parcel).catch((error) => this.#broken(error));
    await this.#outbox.close();
    await this.#persist(() => this.#lease.renew());
    this.#lease.end();
    const handedIn = JSON.stringify({ ...completion, end: { ...completion.end, host: worker } });
    await this.#persist(() => this.#queued.moveToCompleted(handedIn, token, false));
    this.#announce('change');
    return completion.end.result;
  }

  async #crawl(state: ChunkedFile | null): Promise<Completion> {
    await this.folder.setUp(this.#channel, state);
    const dueAt = performance.now() + secondsToNextSnapshot(state?.bytes ?? 0) * 1000;
    if (this.folder.isResumable) this.#snapshot = { dueAt, pages: 0, sending: null };
    const end = await this.attempt.run(this.#context.launcher, systemClock);
    const sending = this.#snapshot?.sending;
    this.#snapshot = null;
    await sending;
    const fault = await this.#faultBehind(end.result);
    if (fault) return this.#handedBack(fault);
    // Upload nothing if another worker has taken the job over.
    if (this.#lease.isInDoubt) await this.#persist(() => this.#lease.renew());
    const reported = this.#output.result;
    return { end, parcel: await this.#upload(), counts: reported && !reported.failure ? reported.counts : null };
  }

  async #upload(): Promise<ChunkedFile | null> {
    this.#lost.signal.throwIfAborted();
    this.#uploads += 1;
    const file = await this.folder.send(this.#channel, `${this.#turn}.${this.#uploads}`);
    if (file) await this.#persist(() => setLatestFile(this.#context.database, this.id, this.#turn, file));
    return file;
  }

  /** A command may exit with 0 although a full disk cut its output short. */
  async #faultBehind({ outcome }: JobResult): Promise<string | undefined> {
    const { health } = this.#context;
    if (outcome === 'failed') return health.checkAfterFailure(this.folder.bytes());
    return outcome === 'ok' && this.folder.job.writesOutput ? health.checkFiles() : undefined;
  }

  async #broken(error: unknown): Promise<Completion> {
    const fault = await this.#context.health.checkAfterFailure(this.folder.bytes());
    if (fault) return this.#handedBack(fault);
    const detail = `on ${this.#context.worker}: ${errorMessage(explainStorageFault(error, "the worker's folder"))}`;
    return this.#withoutResult({ outcome: 'failed', reason: 'exit', detail });
  }

  /** The submitter queues an interrupted job again, from its last snapshot, and counts no attempt. */
  #handedBack(fault: string): Completion {
    return { ...this.#withoutResult({ outcome: 'interrupted', reason: 'crashed', detail: fault }), workerFault: fault };
  }

  #withoutResult(explained: ExplainedOutcome): Completion {
    const result = resultWithoutAttempt(this.assignment.spider, explained);
    const end: AttemptResult = { result, startedAt: Date.now(), stdoutBytes: 0 };
    return { end, parcel: null, counts: null };
  }

  #announce(event: JobEvent): void {
    void this.#context.database.notify('parallel_crawl_submitters', `${event} ${this.assignment.spider}`);
  }

  #persist<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#context.database.persist(work, this.#lost.signal);
  }
}
