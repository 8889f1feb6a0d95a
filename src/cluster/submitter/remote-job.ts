import { explainStorageFault } from '../../errors/storage-fault.js';
import { errorMessage } from '../../errors/user-error.js';
import type { JobOutput } from '../../fleet/job-output.js';
import type { AttemptResult, JobFigures, LaunchedJob } from '../../fleet/launcher.js';
import type { CrawlControl } from '../../model/crawl-messages.js';
import { type ExplainedOutcome, resultWithoutAttempt } from '../../model/jobs.js';
import { discardJob } from '../database/discard-job.js';
import { MOST_RESTARTS } from '../database/job-queues.js';
import type { MailboxLabel } from '../database/mailboxes.js';
import { type Assignment, type Control, continuing, NO_CONTROL } from '../messages.js';
import { type ClusterAccess, JobClient } from './job-client.js';
import type { JobFiles } from './job-files.js';
import { type FinalState, JobWatch } from './job-watch.js';
import { actionForLeftover, type Inheritance } from './leftover-jobs.js';

/** After the second Ctrl-C, a worker gets this long to answer. What it sends later waits for the resume. */
const STOP_REPLY_MS = 3000;
/** A job that meets a fault this often on one worker is taken for its cause, as when it fills the disk. */
const MOST_FAULTS_PER_WORKER = 3;
const TAKEN: ExplainedOutcome = {
  outcome: 'skipped',
  reason: 'already-running',
  detail: 'the cluster is running it for another run',
};
const SUPERSEDED: ExplainedOutcome = {
  outcome: 'interrupted',
  reason: 'cancelled',
  detail: 'a later run took it over',
};

export interface RemoteJobContext extends ClusterAccess {
  readonly inherits: Inheritance;
  /** Why no worker will take it, once we have waited long enough. */
  strandedBy(): string | null;
  notice(message: string): void;
}

/** One attempt at a spider, on whichever workers it takes. */
export class RemoteJob implements LaunchedJob {
  readonly ended: Promise<AttemptResult>;
  /** As its worker last reported them. */
  figures: JobFigures | undefined;
  exited = false;
  watch: JobWatch | null = null;
  readonly #output: JobOutput;
  readonly #files: JobFiles;
  readonly #context: RemoteJobContext;
  readonly #abandoned = new AbortController();
  readonly #client: JobClient;
  readonly #startedAt = Date.now();
  #control: Control = NO_CONTROL;
  #isCollected = false;
  /** The worker's name, for each time that one handed the job back because of a fault. */
  readonly #faultyHosts: (string | undefined)[] = [];

  constructor(files: JobFiles, output: JobOutput, context: RemoteJobContext) {
    this.#files = files;
    this.#output = output;
    this.#context = context;
    this.#client = new JobClient(context, files, this.#abandoned.signal);
    this.ended = this.#run().catch((error) =>
      this.#abandoned.signal.aborted ? this.#judgeHere() : this.#broken(error),
    );
  }

  stop(reason: ExplainedOutcome, killWithinMs: number): void {
    const isUrgent = Number.isFinite(killWithinMs);
    this.#steer({ stop: { reason, killWithinMs: isUrgent ? killWithinMs : null } });
    if (isUrgent) setTimeout(() => this.abandonIfStopping(), killWithinMs + STOP_REPLY_MS).unref();
  }

  control(control: CrawlControl): void {
    this.#steer(
      control.type === 'speed' ? { pagesPerSecond: control.pagesPerSecond } : { paused: control.type === 'pause' },
    );
  }

  /** Leaves the job in the cluster, for a resume to find. */
  abandonIfStopping(): void {
    if (!this.#control.stop || this.exited) return;
    this.#abandoned.abort();
    this.watch?.wake();
  }

  /** Call once the result is on record here. Until then, the cluster keeps it for a resume. */
  async release(signal: AbortSignal): Promise<void> {
    if (this.watch && this.#isCollected) await this.#discard(this.watch.label, signal);
  }

  #steer(change: Partial<Control>): void {
    this.#control = { ...this.#control, ...change };
    this.watch?.tell(this.#control);
  }

  async #run(): Promise<AttemptResult> {
    let { assignment } = this.#files;
    let label = await this.#resolveLeftovers();
    if (label === 'taken') return this.#endAs(TAKEN);
    for (let adopted = label !== null; ; adopted = false) {
      if (label === null) {
        const obstacle = await this.#obstacle();
        if (obstacle) return obstacle;
        label = await this.#submit(assignment);
        if (label === null) return this.#endAs(TAKEN);
      }
      const watch = this.#watchOf(label, this.#files.trial || 'template' in assignment.work ? 'no' : 'mirror');
      this.watch = watch;
      // An adopted job may still be paused by the run that left it.
      if (adopted || this.#control !== NO_CONTROL) watch.tell(this.#control);
      const final = await watch.follow();
      const isHandedBack = final.state === 'completed' && final.completion.end.result.outcome === 'interrupted';
      if (!isHandedBack || this.#control.stop) return await this.#conclude(watch, final);

      const { host, result } = final.completion.end;
      const { workerFault } = final.completion;
      if (workerFault) this.#faultyHosts.push(host);
      if (workerFault && this.#faultyHosts.filter((name) => name === host).length >= MOST_FAULTS_PER_WORKER) {
        const detail = `${MOST_FAULTS_PER_WORKER} times on ${host}: ${workerFault}`;
        const end = {
          ...final.completion.end,
          result: { ...result, outcome: 'failed', reason: 'exit', detail } as const,
        };
        await watch.salvage();
        return await this.#conclude(watch, { ...final, completion: { ...final.completion, end } });
      }
      this.#context.notice(`${assignment.spider} is queued again: ${host} gave it back (${result.detail}).`);
      if (await watch.salvage()) assignment = continuing(assignment);
      await this.#discard(label);
      label = null;
    }
  }

  /** Gives the job to adopt, if there is one. */
  async #resolveLeftovers(): Promise<MailboxLabel | 'taken' | null> {
    const { assignment, trial } = this.#files;
    const fresh = 'fresh' in assignment.work && assignment.work.fresh;
    for (const earlier of await this.#client.earlierMailboxes()) {
      const newJob = { label: this.#client.newLabel(), trial, fresh, inherits: this.#context.inherits };
      const action = actionForLeftover(earlier, await this.#client.state(earlier), newJob);
      if (action === 'adopt') return earlier;
      if (action === 'yield') return 'taken';
      if (action === 'ignore') continue;
      const watch = this.#watchOf(earlier, 'no');
      watch.tell({ ...NO_CONTROL, stop: { reason: SUPERSEDED, killWithinMs: null } });
      await watch.follow();
      if (action === 'salvage') await watch.salvage();
      await this.#discard(earlier);
    }
    return null;
  }

  /** Why there is nothing to submit. */
  async #obstacle(): Promise<AttemptResult | null> {
    const published = await this.#files.prepare();
    if (published) this.#output.takeReport(published);
    if (published) return this.#judgeHere(0);
    return this.#control.stop ? this.#judgeHere() : this.#strandedEnd();
  }

  async #submit(assignment: Assignment): Promise<MailboxLabel | null> {
    const label = this.#client.newLabel();
    if (await this.#client.submit(label, assignment)) return label;
    await this.#discard(label);
    return null;
  }

  async #conclude(watch: JobWatch, final: FinalState): Promise<AttemptResult> {
    const end = final.state === 'completed' ? final.completion : null;
    if (!end) await watch.salvage();
    else if (end.parcel) await this.#client.collect(watch.label, end.parcel);
    this.exited = end !== null;
    const concluded = end ? await this.#files.finish(end) : this.#endWithoutResult(final);
    this.#isCollected = true;
    // A result that an earlier release left in the cluster lacks the newer keys.
    const { result } = concluded;
    return { ...concluded, result: { ...resultWithoutAttempt(result.spider, result), ...result } };
  }

  #endWithoutResult({ state }: FinalState): AttemptResult {
    if (this.#control.stop) return this.#judgeHere();
    const detail =
      state === 'failed'
        ? `${MOST_RESTARTS + 1} workers in a row were lost while running it; see their logs, and try --max-memory`
        : "its job vanished from the cluster's database; run it again";
    return this.#strandedEnd() ?? this.#endAs({ outcome: 'failed', reason: 'exit', detail });
  }

  #strandedEnd(): AttemptResult | null {
    const detail = this.#context.strandedBy();
    return detail === null ? null : this.#endAs({ outcome: 'failed', reason: 'invalid', detail });
  }

  /** Its mailbox stays, so that the next start can still take in the worker's result. */
  #broken(error: unknown): AttemptResult {
    const detail = errorMessage(explainStorageFault(error, this.#files.file));
    const reason: ExplainedOutcome = { outcome: 'interrupted', reason: 'crashed', detail };
    this.#steer({ stop: { reason, killWithinMs: null } });
    return this.#endAs({ outcome: 'failed', reason: 'exit', detail });
  }

  /** For a job that no worker has judged, because it was stopped first or had nothing to do. */
  #judgeHere(exitCode: number | null = null): AttemptResult {
    const startedAt = this.#startedAt;
    const facts = { exitCode, startedAt, seconds: (Date.now() - startedAt) / 1000 };
    return this.#output.judge(this.#files.assignment, { ...facts, stoppedFor: this.#control.stop?.reason });
  }

  #endAs(explained: ExplainedOutcome): AttemptResult {
    const result = resultWithoutAttempt(this.#files.assignment.spider, explained);
    return { result, startedAt: this.#startedAt, stdoutBytes: 0 };
  }

  #watchOf(label: MailboxLabel, snapshots: 'mirror' | 'no'): JobWatch {
    return new JobWatch(label, this.#client, {
      output: this.#output,
      mirrors: snapshots === 'mirror',
      isStranded: () => this.#context.strandedBy() !== null,
      restarted: (worker) => this.#context.notice(`${label.spider} lost its worker, and restarts on ${worker}.`),
    });
  }

  #discard(label: MailboxLabel, signal: AbortSignal = this.#abandoned.signal): Promise<void> {
    const { database, queues } = this.#context;
    return database.persist(() => discardJob(database, queues, label), signal);
  }
}
