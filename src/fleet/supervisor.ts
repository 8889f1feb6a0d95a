import { errorMessage } from '../errors/user-error.js';
import { type ExplainedOutcome, type JobResult, resultWithoutAttempt } from '../model/jobs.js';
import type { Steering } from '../model/runs.js';
import { Attempt } from './attempt.js';
import type { FleetProgress } from './fleet-events.js';
import { FleetResults } from './fleet-results.js';
import type { AttemptResult, FleetJob } from './launcher.js';
import type { MachineLoad } from './policy/admission.js';
import { JobQueue } from './policy/job-queue.js';
import { OperatorHolds } from './policy/operator-holds.js';
import { retryDelayAfter } from './policy/retry.js';
import {
  CANCELLED,
  type RunStop,
  resultOfQueued,
  stopForCancel,
  stopForFault,
  stopForHalt,
} from './policy/run-stop.js';
import { EVICTED, EVICTION_GRACE_MS, RunningJobs } from './running-jobs.js';
import type { FleetResult, FleetSurroundings, SupervisorPlan } from './supervisor-plan.js';
import { Wakeup } from './wakeup.js';

const MEASURE_MS = 250;
/** `-j auto` admits a few jobs for each measurement, so while it has jobs queued it measures more often. */
const RAMP_MEASURE_MS = 100;
const HEARTBEAT_MS = 1000;
const SURVIVOR_RECHECK_MS = 100;
/** After starting jobs for this long, the loop lets signals, timers and children's output have their turn. */
const LONGEST_PASS_MS = 50;
const SKIP_DETAILS = { 'already-running': 'another run is running it', 'already-done': 'another run has finished it' };

/** Runs a fleet to its end: starts what may start, watches what runs, and settles what ends. */
export class Supervisor {
  readonly #plan: SupervisorPlan;
  readonly #world: FleetSurroundings;
  readonly #queue: JobQueue<FleetJob>;
  readonly #running: RunningJobs;
  readonly #results: FleetResults;
  readonly #holds = new OperatorHolds();
  readonly #wakeup = new Wakeup();
  /** The latest attempt of each job that is back in the queue. */
  readonly #setbacks = new Map<FleetJob, { readonly end: AttemptResult; readonly attemptsUsed: number }>();
  #closing: RunStop | null = null;
  #nextStartAt = 0;
  #nextMeasureAt = 0;
  #nextHeartbeatAt = 0;
  #toldOfShortage = false;

  constructor(plan: SupervisorPlan, surroundings: FleetSurroundings, load: MachineLoad) {
    this.#plan = plan;
    this.#world = surroundings;
    this.#queue = new JobQueue(plan.jobs);
    this.#running = new RunningJobs(plan.capacity, plan.settings.perHost, load);
    this.#results = new FleetResults(plan.settings.halt, plan.jobs.length + plan.settled.length);
  }

  async run(): Promise<FleetResult> {
    for (const { job, result } of this.#plan.settled) this.#settle(job, result, null);
    this.#nextMeasureAt = performance.now() + RAMP_MEASURE_MS;
    for (;;) {
      try {
        if (performance.now() >= this.#nextMeasureAt) await this.#watch();
        this.#startJobs();
      } catch (error) {
        this.close(stopForFault(errorMessage(error)));
      }
      if (this.#queue.size + this.#running.size === 0) return this.#results.ending(this.#closing);
      const now = performance.now();
      const startAt = this.#nextStartAt > now ? this.#nextStartAt : this.#queue.nextReadyAt(now);
      await this.#wakeup.waitAtMost(Math.min(this.#nextMeasureAt, startAt) - now);
    }
  }

  /** Starts nothing more. A halt that lets jobs finish gives way to anything that stops them. */
  close(closing: RunStop): void {
    if (this.#closing?.running || (this.#closing && !closing.running)) return;
    this.#closing = closing;
    if (closing.status === 'halted' && this.#queue.size + (closing.running ? this.#running.size : 0) > 0) {
      this.#notice(`Halting: ${closing.queued.detail}.`);
    }
    for (const job of this.#queue.all()) this.#dequeue(job, closing.queued);
    if (closing.running) for (const attempt of this.#running.all()) attempt.stop(closing.running);
    this.#wakeup.wake();
  }

  /** After `close`: no more grace. */
  kill(): void {
    for (const attempt of this.#running.all()) attempt.stop(CANCELLED, 0);
  }

  progress(): FleetProgress {
    const state = this.#closing?.running ? 'stopping' : this.#holds.paused ? 'paused' : 'running';
    return { ...this.#results.progress(this.#queue.all(), this.#running.all()), state };
  }

  async #watch(): Promise<void> {
    const ramping = this.#plan.capacity.mode === 'auto' && this.#queue.size > 0;
    this.#nextMeasureAt = performance.now() + (ramping ? RAMP_MEASURE_MS : MEASURE_MS);
    this.#running.measured(await this.#world.launcher.measure());
    for (const attempt of this.#running.all()) attempt.enforceLimits();

    const evicted = this.#closing ? null : this.#running.chooseEviction();
    if (evicted) {
      this.#notice(`Only ${this.#running.availableMb} MB is left: stopping ${evicted.job.spider}, to run it later.`);
      evicted.stop(EVICTED, EVICTION_GRACE_MS);
    }

    const requests = this.#world.record.takeSteering();
    for (const request of requests) this.#steer(request);
    if (requests.length === 0 && performance.now() < this.#nextHeartbeatAt) return;
    this.#nextHeartbeatAt = performance.now() + HEARTBEAT_MS;
    const { running, etaSeconds } = this.progress();
    const { paused, pausedSpiders: held } = this.#holds;
    const { slots, spareMb } = this.#running;
    this.#world.record.heartbeat({ running, etaSeconds, slots, spareMb, paused, held });
  }

  #steer(request: Steering): void {
    const { action, spider } = request;
    this.#notice(`The operator asks to ${action === 'speed' ? 'change the speed of' : action} ${spider ?? 'the run'}.`);
    this.#holds.apply(request);
    if (action === 'cancel' && spider === null) this.close(stopForCancel());
    const queued = action === 'cancel' && this.#queue.all().find((job) => job.spider === spider);
    if (queued) this.#dequeue(queued, CANCELLED);
    for (const attempt of this.#running.all()) {
      if (action === 'cancel' && attempt.job.spider === spider) attempt.cancel(CANCELLED);
      this.#applyHolds(attempt);
    }
  }

  #applyHolds(attempt: Attempt): void {
    attempt.setPaused(!this.#holds.mayContinue(attempt.job.spider));
    attempt.setSpeed(this.#holds.speedOf(attempt.job.spider));
  }

  #startJobs(): void {
    // One moment for the whole pass, so that a job which is put off is not ready again within it.
    const now = performance.now();
    while (now >= this.#nextStartAt) {
      if (performance.now() - now > LONGEST_PASS_MS) {
        this.#wakeup.wake();
        return;
      }
      const fits = this.#world.launcher.openings?.();
      if (fits === null) return;
      const job = this.#queue.next(
        now,
        (next) => this.#holds.mayStart(next.spider) && this.#running.hostsHaveRoom(next) && (fits?.(next) ?? true),
      );
      if (!job || !this.#admits(job, 0)) return;
      const number = (this.#setbacks.get(job)?.attemptsUsed ?? 0) + 1;
      const claim = this.#world.record.claim(job, number, (others) => this.#admits(job, others));
      if (claim === 'not-admitted' || claim === 'busy') return;
      if (claim === 'granted') this.#start(job, number);
      else if (claim === 'later') this.#queue.putOff(job, now + SURVIVOR_RECHECK_MS);
      else this.#dequeue(job, { outcome: 'skipped', reason: claim, detail: SKIP_DETAILS[claim] });
    }
  }

  #admits(job: FleetJob, others: number): boolean {
    const admission = this.#running.admission(job, others);
    if (admission === 'no-memory' && !this.#toldOfShortage) {
      this.#toldOfShortage = true;
      this.#notice(`Memory is short, with ${this.#running.availableMb} MB available: new jobs wait until they fit.`);
    }
    return admission === 'start';
  }

  #start(job: FleetJob, number: number): void {
    const { stallTimeout, maxMemory, delay } = this.#plan.settings;
    const limits = { stallSeconds: stallTimeout, maxMemoryMb: maxMemory };
    const attempt = new Attempt(job, number, this.#world.outputFor(job), limits);
    this.#queue.remove(job);
    this.#setbacks.delete(job);
    this.#running.add(attempt);
    this.#applyHolds(attempt);
    this.#world.emit({ type: 'job-started', spider: job.spider, attempt: number });
    void attempt.run(this.#world.launcher).then(async (end) => {
      const result = await this.#world.conclude(job, end);
      this.#running.remove(attempt);
      this.#afterAttempt(attempt, { ...end, result });
      this.#wakeup.wake();
    });
    if (delay > 0) this.#nextStartAt = performance.now() + delay * 1000;
  }

  #afterAttempt(attempt: Attempt, end: AttemptResult): void {
    const { job, number } = attempt;
    const { retries: attempts, retryDelay: firstDelaySeconds } = this.#plan.settings;
    const evicted = attempt.stoppedFor === EVICTED && end.result.outcome === 'interrupted';
    const delaySeconds = evicted ? 0 : retryDelayAfter(end.result, { attempts, firstDelaySeconds });
    const dismissal = attempt.cancelledFor ?? this.#closing?.queued;
    if (delaySeconds === null || dismissal) {
      const result = delaySeconds !== null && dismissal ? resultOfQueued(end.result, dismissal) : end.result;
      this.#settle(job, result, { ...end, result });
      return;
    }
    // Making way for the others costs a job none of its attempts.
    this.#setbacks.set(job, { end, attemptsUsed: evicted ? number - 1 : number });
    this.#queue.putOff(job, performance.now() + delaySeconds * 1000);
    this.#world.record.recordSetback(job, end);
    if (!evicted) this.#world.emit({ type: 'job-retrying', result: end.result, delaySeconds });
  }

  #dequeue(job: FleetJob, explained: ExplainedOutcome): void {
    const last = this.#setbacks.get(job)?.end;
    this.#queue.remove(job);
    this.#setbacks.delete(job);
    this.#settle(
      job,
      last ? resultOfQueued(last.result, explained) : resultWithoutAttempt(job.spider, explained),
      null,
    );
  }

  #settle(job: FleetJob, result: JobResult, end: AttemptResult | null): void {
    const triggered = this.#results.add(result);
    this.#world.record.recordResult(job, result, end);
    this.#world.emit({ type: 'job-ended', result });
    if (triggered) this.close(stopForHalt(triggered));
  }

  #notice(message: string): void {
    this.#world.emit({ type: 'notice', message });
  }
}
