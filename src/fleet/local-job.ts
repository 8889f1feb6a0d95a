import type { Clock } from '../machine/clock.js';
import type { JobProcess } from '../machine/processes/job-process.js';
import type { CrawlControl } from '../model/crawl-messages.js';
import type { ExplainedOutcome } from '../model/jobs.js';
import type { JobOutput } from './job-output.js';
import type { AttemptResult, FleetJob, JobFigures, LaunchedJob } from './launcher.js';
import { breachOf, type JobLimits } from './policy/job-limits.js';

/** Time to take in an exit or a report that is waiting to be read, before a job is stopped for a limit. */
const SECOND_LOOK_MS = 20;
/** A gap of more than this many watches means that we were suspended, and the job may have been waiting for us. */
const LONGEST_GAP_WATCHES = 4;

export interface LocalJobParts {
  readonly child: Pick<JobProcess, 'ended' | 'exited' | 'stop'>;
  readonly output: JobOutput;
  readonly limits: JobLimits;
  readonly clock: Clock;
  /** How often `watch` is called, or at least `figures` read. */
  readonly watchMs: number;
  control(control: CrawlControl): void;
  /** Adds what can be learned only on this machine. */
  complete?(end: AttemptResult): Promise<AttemptResult> | AttemptResult;
}

/** A job's process on this machine: times it, keeps it within its limits, and judges its exit. */
export class LocalJob implements LaunchedJob {
  readonly ended: Promise<AttemptResult>;
  stoppedFor: ExplainedOutcome | null = null;
  readonly #parts: LocalJobParts;
  #memoryMb: number | null = null;
  #peakMemoryMb: number | null = null;
  #paused = false;
  /** Time in which neither the job was paused nor we were suspended, up to `#countedUntil`. */
  #activeMs = 0;
  #countedUntil: number;
  #progress: { readonly count: number; readonly atSeconds: number } | null = null;
  #wasPastLimit = false;
  #cancelCheck: (() => void) | undefined;

  constructor(job: Pick<FleetJob, 'spider'>, parts: LocalJobParts) {
    const { child, output, clock } = parts;
    const [began, startedAt] = [clock.now(), clock.date()];
    this.#parts = parts;
    this.#countedUntil = began;
    this.ended = child.ended
      .finally(() => this.#cancelCheck?.())
      .then((exit) => {
        const measured = { seconds: Math.round(clock.now() - began) / 1000, peakMemoryMb: this.#peakMemoryMb };
        const end = output.judge(job, { ...exit, ...measured, startedAt, stoppedFor: this.stoppedFor });
        return parts.complete?.(end) ?? end;
      });
    this.#enforceLimits();
  }

  get exited(): boolean {
    return this.#parts.child.exited;
  }

  get figures(): JobFigures {
    const { pages, items, slowed, contact } = this.#parts.output;
    const seconds = this.#countActiveSeconds();
    return { seconds, pages, items, slowed, contact, memoryMb: this.#memoryMb, peakMemoryMb: this.#peakMemoryMb };
  }

  stop(reason: ExplainedOutcome, killWithinMs: number = Number.POSITIVE_INFINITY): void {
    if (!this.exited) this.stoppedFor ??= reason;
    this.#parts.child.stop(killWithinMs);
  }

  control(control: CrawlControl): void {
    this.#countActiveSeconds();
    if (control.type !== 'speed') this.#paused = control.type === 'pause';
    this.#parts.control(control);
  }

  /** Call a few times a second, with null when no process was left to measure. */
  watch(memoryMb: number | null): void {
    if (memoryMb !== null) {
      this.#memoryMb = Math.ceil(memoryMb);
      this.#peakMemoryMb = Math.max(this.#peakMemoryMb ?? 0, this.#memoryMb);
    }
    this.#enforceLimits();
  }

  #countActiveSeconds(): number {
    const { clock, watchMs } = this.#parts;
    const now = clock.now();
    if (!this.#paused) this.#activeMs += Math.min(now - this.#countedUntil, watchMs * LONGEST_GAP_WATCHES);
    this.#countedUntil = now;
    return this.#activeMs / 1000;
  }

  #enforceLimits(): void {
    this.#cancelCheck?.();
    if (this.stoppedFor || this.exited) return;
    const { limits, clock, output } = this.#parts;
    const { seconds, pages, items, memoryMb } = this.figures;
    const count = (pages ?? 0) + (items ?? 0);
    if (pages !== null && count !== this.#progress?.count) this.#progress = { count, atSeconds: seconds };
    const { quietSeconds } = output;
    // A later crawl of the same command starts with a clean slate.
    if (this.#progress && quietSeconds === Number.POSITIVE_INFINITY) this.#progress = { count, atSeconds: seconds };
    const still = this.#progress && seconds - this.#progress.atSeconds;
    const secondsWithoutProgress = still !== null && still >= quietSeconds ? still : null;
    const breach = breachOf({ activeSeconds: seconds, secondsWithoutProgress, pages, memoryMb }, limits);
    if (breach && this.#wasPastLimit) this.stop(breach);
    else if (breach) this.#cancelCheck = clock.after(SECOND_LOOK_MS, () => this.#enforceLimits());
    else if (limits.timeoutSeconds > 0 && !this.#paused) {
      // So that a timeout does not wait for the next `watch`.
      this.#cancelCheck = clock.after((limits.timeoutSeconds - seconds) * 1000 + 1, () => this.#enforceLimits());
    }
    this.#wasPastLimit = breach !== null;
  }
}
