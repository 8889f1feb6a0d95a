import { explainStorageFault } from '../../errors/storage-fault.js';
import { errorMessage } from '../../errors/user-error.js';
import { type AttemptResult, type JobExit, type JobObserver, type LaunchedJob, NO_EXIT } from '../../fleet/launcher.js';
import type { CrawlControl } from '../../model/crawl-messages.js';
import { type ExplainedOutcome, resultWithoutAttempt } from '../../model/jobs.js';
import { discardJob } from '../database/discard-job.js';
import { MOST_RESTARTS } from '../database/job-queues.js';
import type { MailboxLabel } from '../database/mailboxes.js';
import { type Assignment, type Control, continuing, NO_CONTROL } from '../messages.js';
import type { JobFiles } from './job-files.js';
import { JobPost, type PostOffice } from './job-post.js';
import { JobWatch, type Parting } from './job-watch.js';
import { type Inheritance, succession } from './succession.js';

/** After the second Ctrl-C, a worker gets this long to answer. What it sends later waits for the resume. */
const LAST_WORD_MS = 3000;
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

export interface RemoteSurroundings extends PostOffice {
  readonly inherits: Inheritance;
  /** Why no worker will take it, once we have waited long enough. */
  strandedBy(): string | null;
  notice(message: string): void;
}

/** One attempt at a spider, on whichever workers it takes. */
export class RemoteJob implements LaunchedJob {
  readonly ended: Promise<JobExit | AttemptResult>;
  readonly observer: JobObserver;
  exited = false;
  watch: JobWatch | null = null;
  readonly #files: JobFiles;
  readonly #world: RemoteSurroundings;
  readonly #abandoned = new AbortController();
  readonly #post: JobPost;
  readonly #startedAt = Date.now();
  #control: Control = NO_CONTROL;
  #isCollected = false;

  constructor(files: JobFiles, observer: JobObserver, surroundings: RemoteSurroundings) {
    this.#files = files;
    this.observer = observer;
    this.#world = surroundings;
    this.#post = new JobPost(surroundings, files, this.#abandoned.signal);
    this.ended = this.#run().catch((error) => (this.#abandoned.signal.aborted ? NO_EXIT : this.#broken(error)));
  }

  stop(reason: ExplainedOutcome, killWithinMs: number): void {
    const isUrgent = Number.isFinite(killWithinMs);
    this.#steer({ stop: { reason, killWithinMs: isUrgent ? killWithinMs : null } });
    if (isUrgent) setTimeout(() => this.abandonIfStopping(), killWithinMs + LAST_WORD_MS).unref();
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

  async #run(): Promise<JobExit | AttemptResult> {
    let { assignment } = this.#files;
    let label = await this.#succeedEarlierJobs();
    if (label === 'taken') return this.#endAs(TAKEN);
    for (let adopted = label !== null; ; adopted = false) {
      if (label === null) {
        const obstacle = this.#obstacle();
        if (obstacle) return obstacle;
        label = await this.#submit(assignment);
        if (label === null) return this.#endAs(TAKEN);
      }
      const watch = this.#watchOf(label, this.#files.trial || 'template' in assignment.work ? 'no' : 'mirror');
      this.watch = watch;
      // An adopted job may still be paused by the run that left it.
      if (adopted || this.#control !== NO_CONTROL) watch.tell(this.#control);
      const parting = await watch.follow();
      const isHandedBack = parting.state === 'completed' && parting.completion.end.result.outcome === 'interrupted';
      if (!isHandedBack || this.#control.stop) return await this.#conclude(watch, parting);

      const { host, result } = parting.completion.end;
      this.#world.notice(`${assignment.spider} is queued again: ${host} gave it back (${result.detail}).`);
      if (await watch.salvage()) assignment = continuing(assignment);
      await this.#discard(label);
      label = null;
    }
  }

  /** Gives the job to adopt, if there is one. */
  async #succeedEarlierJobs(): Promise<MailboxLabel | 'taken' | null> {
    const { assignment, trial } = this.#files;
    const fresh = 'fresh' in assignment.work && assignment.work.fresh;
    for (const earlier of await this.#post.earlierMailboxes()) {
      const successor = { label: this.#post.newLabel(), trial, fresh, inherits: this.#world.inherits };
      const fate = succession(earlier, await this.#post.standing(earlier), successor);
      if (fate === 'adopt') return earlier;
      if (fate === 'yield') return 'taken';
      if (fate === 'ignore') continue;
      const watch = this.#watchOf(earlier, 'no');
      watch.tell({ ...NO_CONTROL, stop: { reason: SUPERSEDED, killWithinMs: null } });
      await watch.follow();
      if (fate === 'salvage') await watch.salvage();
      await this.#discard(earlier);
    }
    return null;
  }

  /** Why there is nothing to submit. */
  #obstacle(): JobExit | AttemptResult | null {
    const published = this.#files.prepare();
    if (published) this.observer.report(published);
    if (published) return { ...NO_EXIT, exitCode: 0 };
    return this.#control.stop ? NO_EXIT : this.#strandedEnd();
  }

  async #submit(assignment: Assignment): Promise<MailboxLabel | null> {
    const label = this.#post.newLabel();
    if (await this.#post.submit(label, assignment)) return label;
    await this.#discard(label);
    return null;
  }

  async #conclude(watch: JobWatch, parting: Parting): Promise<JobExit | AttemptResult> {
    const end = parting.state === 'completed' ? parting.completion : null;
    if (!end) await watch.salvage();
    else if (end.parcel) await this.#post.collect(watch.label, end.parcel);
    this.exited = end !== null;
    const concluded = end ? await this.#files.finish(end) : this.#endWithoutResult(parting);
    this.#isCollected = true;
    return concluded;
  }

  #endWithoutResult({ state }: Parting): JobExit | AttemptResult {
    if (this.#control.stop) return NO_EXIT;
    const detail =
      state === 'failed'
        ? `${MOST_RESTARTS + 1} workers in a row were lost while running it; see their logs, and try --max-memory`
        : "its job vanished from the cluster's database; run it again";
    return this.#strandedEnd() ?? this.#endAs({ outcome: 'failed', reason: 'exit', detail });
  }

  #strandedEnd(): AttemptResult | null {
    const detail = this.#world.strandedBy();
    return detail === null ? null : this.#endAs({ outcome: 'failed', reason: 'invalid', detail });
  }

  /** Its mailbox stays, so that the next start can still take in the worker's result. */
  #broken(error: unknown): AttemptResult {
    const detail = errorMessage(explainStorageFault(error, this.#files.file));
    const reason: ExplainedOutcome = { outcome: 'interrupted', reason: 'crashed', detail };
    this.#steer({ stop: { reason, killWithinMs: null } });
    return this.#endAs({ outcome: 'failed', reason: 'exit', detail });
  }

  #endAs(explained: ExplainedOutcome): AttemptResult {
    const result = resultWithoutAttempt(this.#files.assignment.spider, explained);
    return { result, startedAt: this.#startedAt, stdoutBytes: 0 };
  }

  #watchOf(label: MailboxLabel, snapshots: 'mirror' | 'no'): JobWatch {
    return new JobWatch(label, this.#post, {
      observer: this.observer,
      mirrors: snapshots === 'mirror',
      isStranded: () => this.#world.strandedBy() !== null,
      restarted: (worker) => this.#world.notice(`${label.spider} lost its worker, and restarts on ${worker}.`),
    });
  }

  #discard(label: MailboxLabel, signal: AbortSignal = this.#abandoned.signal): Promise<void> {
    const { database, queues } = this.#world;
    return database.persist(() => discardJob(database, queues, label), signal);
  }
}
