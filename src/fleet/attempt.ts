import { errorMessage } from '../errors/user-error.js';
import type { Clock } from '../machine/clock.js';
import type { ExplainedOutcome, JobProgress } from '../model/jobs.js';
import { lacksVariable } from '../text/variables.js';
import type { JobOutput } from './job-output.js';
import type { AttemptResult, FleetJob, JobFigures, LaunchedJob, Launcher } from './launcher.js';
import type { OperatorSteering } from './policy/operator-steering.js';

/** One try at one spider, wherever it runs. It can be steered before it has been launched. */
export class Attempt {
  readonly job: FleetJob;
  readonly number: number;
  /** Set even when it was already being stopped for another reason, so that it is not tried again. */
  cancelledFor: ExplainedOutcome | null = null;
  readonly #output: JobOutput;
  #launched: LaunchedJob | undefined;
  #stoppedFor: ExplainedOutcome | null = null;
  #killWithinMs = Number.POSITIVE_INFINITY;
  #pagesPerSecond: number | null = null;
  #paused = false;

  constructor(job: FleetJob, number: number, output: JobOutput) {
    this.job = job;
    this.number = number;
    this.#output = output;
  }

  get stoppedFor(): ExplainedOutcome | null {
    return this.#stoppedFor ?? this.#launched?.stoppedFor ?? null;
  }

  get figures(): JobFigures {
    return this.#launched?.figures ?? { seconds: 0, pages: null, items: null, memoryMb: null };
  }

  /** Never rejects: a job that cannot be launched has failed like any other. */
  async run(launcher: Launcher, clock: Clock): Promise<AttemptResult> {
    const startedAt = clock.date();
    const attempted = await this.#launchAndWait(launcher).catch((error) => {
      const detail = errorMessage(error);
      const invalid = lacksVariable(detail) ? ({ outcome: 'failed', reason: 'invalid', detail } as const) : null;
      return this.#output.judge(this.job, { startedAt, stoppedFor: this.stoppedFor ?? invalid, startError: detail });
    });
    this.#output.close();
    return { ...attempted, result: { ...attempted.result, attempts: this.number } };
  }

  /** The first reason stands, whatever follows it. */
  stop(reason: ExplainedOutcome, killWithinMs: number = Number.POSITIVE_INFINITY): void {
    if (!this.#launched?.exited) this.#stoppedFor = this.stoppedFor ?? reason;
    this.#killWithinMs = Math.min(this.#killWithinMs, killWithinMs);
    this.#launched?.stop(this.stoppedFor ?? reason, this.#killWithinMs);
  }

  cancel(reason: ExplainedOutcome): void {
    this.cancelledFor = reason;
    this.stop(reason);
  }

  follow(steering: OperatorSteering): void {
    this.setPaused(!steering.mayContinue(this.job.spider));
    this.setSpeed(steering.speedOf(this.job.spider));
  }

  setPaused(paused: boolean): void {
    if (paused !== this.#paused) this.#launched?.control({ type: paused ? 'pause' : 'unpause' });
    this.#paused = paused;
  }

  setSpeed(pagesPerSecond: number | null): void {
    if (pagesPerSecond !== this.#pagesPerSecond) this.#launched?.control({ type: 'speed', pagesPerSecond });
    this.#pagesPerSecond = pagesPerSecond;
  }

  progress(): JobProgress {
    const { seconds, pages, items, memoryMb, slowed } = this.figures;
    const state = this.stoppedFor ? 'stopping' : this.#paused ? 'paused' : 'running';
    const pagesPerSecond = this.#pagesPerSecond ?? undefined;
    const { spider } = this.job;
    return { spider, state, attempt: this.number, seconds, pages, items, memoryMb, pagesPerSecond, slowed };
  }

  async #launchAndWait(launcher: Launcher): Promise<AttemptResult> {
    const launched = await launcher.launch(this.job, this.#output);
    this.#launched = launched;
    // Pass on whatever was asked during the launch.
    if (this.#pagesPerSecond !== null) launched.control({ type: 'speed', pagesPerSecond: this.#pagesPerSecond });
    if (this.#paused) launched.control({ type: 'pause' });
    if (this.#stoppedFor) launched.stop(this.#stoppedFor, this.#killWithinMs);
    return launched.ended;
  }
}
