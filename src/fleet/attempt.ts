import { errorMessage } from '../errors/user-error.js';
import type { ExplainedOutcome, JobProgress, JobResult } from '../model/jobs.js';
import type { JobOutput } from './job-output.js';
import type { AttemptResult, FleetJob, JobExit, LaunchedJob, Launcher } from './launcher.js';
import { breachOf, type JobLimits } from './policy/job-limits.js';
import { judge } from './policy/judge.js';

/** A longer timer would fire at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** One try at one spider, from its launch to its verdict. */
export class Attempt {
  readonly job: FleetJob;
  readonly number: number;
  memoryMb: number | null = null;
  peakMemoryMb: number | null = null;
  /** Set even when it was already being stopped for another reason, so that it is not tried again. */
  cancelledFor: ExplainedOutcome | null = null;
  readonly #output: JobOutput;
  readonly #limits: JobLimits;
  #began = performance.now();
  #isRemote = false;
  #relayed: JobProgress | null = null;
  #launched: LaunchedJob | undefined;
  #stoppedFor: ExplainedOutcome | null = null;
  #killWithinMs = Number.POSITIVE_INFINITY;
  #pagesPerSecond: number | null = null;
  #pausedAt: number | null = null;
  #pausedMs = 0;
  #progress: { readonly count: number; readonly atSeconds: number } | null = null;

  constructor(job: FleetJob, number: number, output: JobOutput, limits: Omit<JobLimits, 'timeoutSeconds'>) {
    this.job = job;
    this.number = number;
    this.#output = output;
    this.#limits = { ...limits, timeoutSeconds: job.timeoutSeconds };
  }

  get stoppedFor(): ExplainedOutcome | null {
    return this.#stoppedFor;
  }

  get activeSeconds(): number {
    if (this.#isRemote) return this.#relayed?.seconds ?? 0;
    return ((this.#pausedAt ?? performance.now()) - this.#began - this.#pausedMs) / 1000;
  }

  /** Never rejects: a job that cannot be launched has failed like any other. */
  async run(launcher: Launcher): Promise<AttemptResult> {
    const startedAt = Date.now();
    this.#isRemote = launcher.isRemote === true;
    this.#began = performance.now();
    this.#pausedMs = 0;
    if (this.#pausedAt !== null) this.#pausedAt = this.#began;
    // Limits are checked a few times a second anyway; this makes a short timeout exact.
    const timeoutMs = Math.min(this.job.timeoutSeconds * 1000 + 2, LONGEST_TIMER_MS);
    const timer = setTimeout(() => this.enforceLimits(), this.job.timeoutSeconds > 0 ? timeoutMs : LONGEST_TIMER_MS);
    const exit = await this.#launchAndWait(launcher).catch(
      (error): JobExit => ({ exitCode: null, signal: null, startError: errorMessage(error) }),
    );
    clearTimeout(timer);
    this.#output.close();
    if ('result' in exit) return { ...exit, result: { ...exit.result, attempts: this.number } };
    const loggedCounts = this.#output.scrapy?.ending(this.job.incremental)?.counts;
    return { result: this.#resultOf(exit), loggedCounts, startedAt, stdoutBytes: this.#output.stdoutBytes };
  }

  /** The first reason stands, whatever follows it. */
  stop(reason: ExplainedOutcome, killWithinMs: number = Number.POSITIVE_INFINITY): void {
    if (!this.#launched?.exited) this.#stoppedFor ??= reason;
    this.#killWithinMs = Math.min(this.#killWithinMs, killWithinMs);
    this.#launched?.stop(this.#stoppedFor ?? reason, this.#killWithinMs);
  }

  cancel(reason: ExplainedOutcome): void {
    this.cancelledFor = reason;
    this.stop(reason);
  }

  setPaused(paused: boolean): void {
    if (paused === (this.#pausedAt !== null)) return;
    this.#pausedMs += this.#pausedAt === null ? 0 : performance.now() - this.#pausedAt;
    this.#pausedAt = paused ? performance.now() : null;
    this.#launched?.control({ type: paused ? 'pause' : 'unpause' });
  }

  setSpeed(pagesPerSecond: number | null): void {
    if (pagesPerSecond === this.#pagesPerSecond) return;
    this.#pagesPerSecond = pagesPerSecond;
    this.#launched?.control({ type: 'speed', pagesPerSecond });
  }

  enforceLimits(): void {
    if (this.#isRemote) return;
    const { pages, items } = this.#output;
    const { activeSeconds, memoryMb } = this;
    const count = (pages ?? 0) + (items ?? 0);
    if (pages !== null && count !== this.#progress?.count) this.#progress = { count, atSeconds: activeSeconds };
    const secondsWithoutProgress = this.#progress && activeSeconds - this.#progress.atSeconds;
    const breach = breachOf({ activeSeconds, secondsWithoutProgress, pages, memoryMb }, this.#limits);
    if (breach) this.stop(breach);
  }

  progress(): JobProgress {
    const { pages, items, slowed } = this.#relayed ?? this.#output;
    return {
      spider: this.job.spider,
      state: this.#stoppedFor ? 'stopping' : this.#pausedAt === null ? 'running' : 'paused',
      attempt: this.number,
      seconds: this.activeSeconds,
      pages,
      items,
      memoryMb: this.memoryMb === null ? null : Math.ceil(this.memoryMb),
      pagesPerSecond: this.#pagesPerSecond ?? undefined,
      slowed,
    };
  }

  async #launchAndWait(launcher: Launcher): Promise<JobExit | AttemptResult> {
    const launched = await launcher.launch(this.job, {
      output: (stream, chunk) => this.#output.take(stream, chunk),
      report: (report) => this.#output.takeReport(report),
      memory: (megabytes) => {
        this.memoryMb = megabytes;
        this.peakMemoryMb = Math.max(this.peakMemoryMb ?? 0, Math.ceil(megabytes));
      },
      relay: (progress) => {
        this.#relayed = progress;
        this.memoryMb = progress.memoryMb;
      },
    });
    this.#launched = launched;
    // Whatever was asked while it was being launched.
    if (this.#pagesPerSecond !== null) launched.control({ type: 'speed', pagesPerSecond: this.#pagesPerSecond });
    if (this.#pausedAt !== null) launched.control({ type: 'pause' });
    if (this.#stoppedFor) launched.stop(this.#stoppedFor, this.#killWithinMs);
    return launched.ended;
  }

  #resultOf(exit: JobExit): JobResult {
    const output = this.#output;
    const explained = judge({
      exit,
      stoppedFor: this.#stoppedFor,
      ownEnding: output.result,
      loggedEnding: output.scrapy?.ending(this.job.incremental) ?? null,
      lastLine: output.lastLine,
    });
    return {
      spider: this.job.spider,
      ...explained,
      exitCode: exit.exitCode,
      signal: exit.signal,
      attempts: this.number,
      seconds: Math.round(performance.now() - this.#began) / 1000,
      pages: output.pages,
      items: output.items,
      peakMemoryMb: this.peakMemoryMb,
      output: output.result?.output ?? null,
      log: null,
      changes: output.result?.changes ?? null,
    };
  }
}
