import { errorMessage } from '../errors/user-error.js';
import type { Clock } from '../machine/clock.js';
import { type ExplainedOutcome, type JobResult, resultWithoutAttempt } from '../model/jobs.js';
import { withMute } from '../model/mutes.js';
import type { Steering } from '../model/runs.js';
import { Attempt } from './attempt.js';
import type { FleetProgress } from './fleet-events.js';
import { FleetResults } from './fleet-results.js';
import { type AttemptResult, type FleetJob, WATCH_MS } from './launcher.js';
import { OutageGuard } from './outage-guard.js';
import type { MachineLoad } from './policy/admission.js';
import { stopForDeadline } from './policy/deadline.js';
import { JobQueue } from './policy/job-queue.js';
import { OperatorSteering } from './policy/operator-steering.js';
import { retryDelayAfter } from './policy/retry.js';
import {
  CANCELLED,
  type RunStop,
  resultOfQueued,
  stopForCancel,
  stopForFault,
  stopForHalt,
} from './policy/run-stop.js';
import { RunWindow } from './run-window.js';
import { EVICTED, EVICTION_GRACE_MS, RunningJobs } from './running-jobs.js';
import { ShortageNotices } from './shortage-notices.js';
import { StartConditions } from './start-conditions.js';
import type { FleetResult, FleetSurroundings, SupervisorPlan } from './supervisor-plan.js';
import { Wakeup } from './wakeup.js';

/** `-j auto` admits a few jobs for each measurement, so while it has jobs queued it measures more often. */
const RAMP_SHARE = 0.4;
const HEARTBEAT_MS = 1000;
/** After the kernel has refused to start a job, nothing starts for this long. */
const BLOCKED_WAIT_MS = 1000;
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
  readonly #steering = new OperatorSteering();
  readonly #conditions: StartConditions;
  readonly #window: RunWindow | null;
  readonly #outages: OutageGuard;
  readonly #wakeup: Wakeup;
  readonly #clock: Clock;
  /** The latest attempt of each job that is back in the queue. */
  readonly #requeued = new Map<FleetJob, { readonly attempted: AttemptResult; readonly attemptsUsed: number }>();
  #stop: RunStop | null = null;
  #nextStartAt = 0;
  #nextMeasureAt = 0;
  #nextHeartbeatAt = 0;
  readonly #shortages = new ShortageNotices((message) => this.#notice(message));

  constructor(plan: SupervisorPlan, surroundings: FleetSurroundings, load: MachineLoad) {
    this.#plan = plan;
    this.#world = surroundings;
    this.#clock = surroundings.clock;
    this.#wakeup = new Wakeup(this.#clock);
    this.#queue = new JobQueue(plan.jobs);
    this.#running = new RunningJobs(plan.capacity, plan.settings.perHost, load, this.#clock);
    this.#results = new FleetResults(plan.settings.halt, plan.jobs.length + plan.settled.length, plan.endedBefore);
    const { until, grace } = plan.settings;
    this.#window = until === null ? null : new RunWindow(until, grace, this.#clock);
    this.#conditions = new StartConditions(plan, this.#window, surroundings.record);
    this.#outages = new OutageGuard(surroundings, {
      ...{ settings: plan.settings, queue: this.#queue, running: this.#running, results: this.#results },
      couldStart: (job) => this.#mayStart(job),
      finish: (attempt, attempted) => this.#finish(attempt, attempted).catch(this.#fail),
      stop: (stop) => this.stop(stop),
      wake: () => this.#wakeup.wake(),
    });
  }

  async run(): Promise<FleetResult> {
    for (const { job, result } of this.#plan.settled) this.#settle(job, result, null);
    // A run from the queue may have been steered while it waited.
    for (const request of this.#world.record.takeSteering()) this.#steer(request);
    this.#nextMeasureAt = this.#clock.now() + WATCH_MS * RAMP_SHARE;
    for (;;) {
      try {
        if (this.#clock.now() >= this.#nextMeasureAt) await this.#watch();
        this.#keepDeadline();
        for (const [job, obstacle] of this.#conditions.hopelessIn(this.#queue)) this.#dequeue(job, obstacle);
        this.#outages.step();
        this.#startJobs();
      } catch (error) {
        this.#fail(error);
      }
      if (this.#queue.size + this.#running.size + this.#outages.size === 0) break;
      const now = this.#clock.now();
      const startAt = this.#nextStartAt > now ? this.#nextStartAt : this.#queue.nextReadyAt(now);
      const msToClose = this.#window?.msToClose ?? Number.POSITIVE_INFINITY;
      await this.#wakeup.waitAtMost(Math.min(this.#nextMeasureAt - now, startAt - now, msToClose));
    }
    return { ...this.#results.final(this.#stop), outages: this.#outages.end() };
  }

  /** Starts nothing more. The first stop stands, unless it lets running jobs finish and a later one does not. */
  stop(stop: RunStop): void {
    this.#world.hooks?.stop(stop);
    if (this.#stop?.running || (this.#stop && !stop.running)) return;
    this.#stop = stop;
    if (stop.status === 'halted' && this.#queue.size + (stop.running ? this.#running.size : 0) > 0) {
      this.#notice(`Halting: ${stop.queued.detail}.`);
    }
    for (const job of this.#queue.all()) this.#dequeue(job, stop.queued);
    if (stop.running) for (const attempt of this.#running.all()) attempt.stop(stop.running);
    this.#outages.close();
    this.#wakeup.wake();
  }

  /** After `stop`: no more grace. */
  kill(): void {
    for (const attempt of this.#running.all()) attempt.stop(CANCELLED, 0);
  }

  progress(): FleetProgress {
    const state = this.#stop?.running ? 'stopping' : this.#steering.paused ? 'paused' : 'running';
    return { ...this.#results.progress(this.#queue.all(), this.#running.all()), state };
  }

  async #watch(): Promise<void> {
    const ramping = this.#plan.capacity.mode === 'auto' && this.#queue.size > 0;
    this.#nextMeasureAt = this.#clock.now() + (this.#world.watchMs ?? WATCH_MS) * (ramping ? RAMP_SHARE : 1);
    this.#running.measured(await this.#world.launcher.measure());
    this.#outages.watch();
    const evicted = this.#stop ? null : this.#running.chooseEviction();
    if (evicted) {
      this.#notice(`Only ${this.#running.availableMb} MB is left: stopping ${evicted.job.spider}, to run it later.`);
      evicted.stop(EVICTED, EVICTION_GRACE_MS);
    }

    const requests = this.#world.record.takeSteering();
    for (const request of requests) this.#steer(request);
    if (requests.length === 0 && this.#clock.now() < this.#nextHeartbeatAt) return;
    this.#nextHeartbeatAt = this.#clock.now() + HEARTBEAT_MS;
    this.#conditions.lookAgain();
    const { running, etaSeconds } = this.progress();
    const { paused, pausedSpiders } = this.#steering;
    const { slots, spareMb } = this.#running;
    const { state: outage, outages } = this.#outages;
    const atOnce = this.#plan.capacity.mode === 'auto' ? Math.max(this.#plan.atOnce, this.#running.size) : slots;
    const wontFit = this.#window?.wontFit(this.#running.all(), this.#queue, atOnce, this.#plan.settings.delay) ?? [];
    const outlook = { etaSeconds, wontFit, outage, outages };
    this.#world.record.heartbeat({ running, slots, spareMb, paused, pausedSpiders, ...outlook });
  }

  #keepDeadline(): void {
    if (!this.#window?.closesNow()) return;
    this.stop(stopForDeadline(this.#window.deadline));
    for (const attempt of this.#running.all()) attempt.stop(CANCELLED, this.#window.graceMs);
  }

  #mayStart(job: FleetJob): boolean {
    return (
      this.#steering.mayStart(job.spider) &&
      this.#conditions.areMetBy(job) &&
      this.#running.hostsHaveRoom(job) &&
      !this.#world.hooks?.keepWaiting(job)
    );
  }

  #steer(request: Steering): void {
    const { action, spider } = request;
    this.#notice(`The operator asks to ${action === 'speed' ? 'change the speed of' : action} ${spider ?? 'the run'}.`);
    this.#steering.apply(request);
    if (action === 'cancel' && spider === null) this.stop(stopForCancel());
    const queued = action === 'cancel' && this.#queue.all().find((job) => job.spider === spider);
    if (queued) this.#dequeue(queued, CANCELLED);
    if (action === 'cancel') this.#outages.cancel(spider, CANCELLED);
    for (const attempt of this.#running.all()) {
      if (action === 'cancel' && attempt.job.spider === spider) attempt.cancel(CANCELLED);
      attempt.follow(this.#steering);
    }
  }

  #startJobs(): void {
    // One moment for the whole pass, so that a job which is put off is not ready again within it.
    const now = this.#clock.now();
    while (now >= this.#nextStartAt) {
      if (this.#clock.now() - now > LONGEST_PASS_MS) {
        this.#wakeup.wake();
        return;
      }
      const fits = this.#world.launcher.openings?.();
      if (fits === null) return;
      const job = this.#queue.next(
        now,
        (next) => this.#outages.allows(next) && this.#mayStart(next) && (fits?.(next) ?? true),
      );
      if (!job || !this.#admits(job, 0)) return;
      const number = (this.#requeued.get(job)?.attemptsUsed ?? 0) + 1;
      const claim = this.#world.record.claim(job, number, (others) => this.#admits(job, others));
      if (claim === 'not-admitted' || claim === 'busy') return;
      if (claim === 'granted') this.#start(job, number);
      else if (claim === 'later') this.#queue.putOff(job, now + SURVIVOR_RECHECK_MS);
      else this.#dequeue(job, { outcome: 'skipped', reason: claim, detail: SKIP_DETAILS[claim] });
    }
  }

  #admits(job: FleetJob, others: number): boolean {
    const admission = this.#running.admission(job, others);
    this.#shortages.ofAdmission(admission, this.#running);
    return admission === 'start';
  }

  #start(job: FleetJob, number: number): void {
    const { delay } = this.#plan.settings;
    const attempt = new Attempt(job, number, this.#world.outputFor(job));
    this.#queue.remove(job);
    this.#requeued.delete(job);
    this.#running.add(attempt);
    this.#outages.started(job);
    attempt.follow(this.#steering);
    this.#world.emit({ type: 'job-started', spider: job.spider, attempt: number });
    this.#runAttempt(attempt).catch(this.#fail);
    if (delay > 0) this.#nextStartAt = this.#clock.now() + delay * 1000;
  }

  async #runAttempt(attempt: Attempt): Promise<void> {
    const attempted = await attempt.run(this.#world.launcher, this.#clock);
    if (!this.#outages.takes(attempt, attempted)) return this.#finish(attempt, attempted);
    this.#running.remove(attempt);
    this.#wakeup.wake();
  }

  async #finish(attempt: Attempt, attempted: AttemptResult): Promise<void> {
    let { result } = attempted;
    try {
      result = await this.#world.conclude(attempt.job, attempted);
    } catch (error) {
      const detail = `its result could not be taken in: ${errorMessage(error)}`;
      if (result.outcome === 'ok') result = { ...result, outcome: 'failed', reason: 'exit', detail };
    }
    // Woken first, the loop claims its next job before this result is written, and the two share a commit.
    this.#wakeup.wake();
    this.#running.remove(attempt);
    // Waiting helps only while other jobs have files or processes to give back.
    if (attempted.blockedBy && this.#running.size > 0 && !attempt.stoppedFor) {
      this.#shortages.ofLimit(attempted.blockedBy);
      this.#nextStartAt = Math.max(this.#nextStartAt, this.#clock.now() + BLOCKED_WAIT_MS);
      result = { ...result, ...EVICTED, detail: `waited for room under ${attempted.blockedBy}` };
      this.#afterAttempt(attempt, { ...attempted, result }, true);
    } else
      this.#afterAttempt(
        attempt,
        { ...attempted, result },
        attempt.stoppedFor === EVICTED || result.reason === 'outage',
      );
  }

  #afterAttempt(attempt: Attempt, attempted: AttemptResult, madeWay: boolean): void {
    const { job, number } = attempt;
    const { retries, retryDelay: firstDelaySeconds } = this.#plan.settings;
    const attempts = job.limits?.retries ?? retries;
    const isFree = madeWay && attempted.result.outcome === 'interrupted';
    const delaySeconds = isFree ? 0 : retryDelayAfter(attempted.result, { attempts, firstDelaySeconds });
    const noRetryFor = attempt.cancelledFor ?? this.#stop?.queued;
    if (delaySeconds === null || noRetryFor) {
      const result =
        delaySeconds !== null && noRetryFor ? resultOfQueued(attempted.result, noRetryFor) : attempted.result;
      this.#settle(job, result, { ...attempted, result });
      return;
    }
    // An attempt that the machine had no room for does not count against `--retries`.
    this.#requeued.set(job, { attempted, attemptsUsed: isFree ? number - 1 : number });
    this.#queue.putOff(job, this.#clock.now() + delaySeconds * 1000);
    this.#world.record.recordRequeue(job, attempted);
    if (!isFree) this.#world.emit({ type: 'job-retrying', result: attempted.result, delaySeconds });
  }

  #dequeue(job: FleetJob, outcome: ExplainedOutcome): void {
    const last = this.#requeued.get(job)?.attempted;
    this.#queue.remove(job);
    this.#requeued.delete(job);
    this.#settle(job, last ? resultOfQueued(last.result, outcome) : resultWithoutAttempt(job.spider, outcome), null);
  }

  #settle(job: FleetJob, ended: JobResult, attempted: AttemptResult | null): void {
    const result = withMute(ended, this.#world.record);
    const triggered = this.#results.add(result);
    this.#conditions.ended(result);
    this.#outages.settled(job, result);
    this.#world.record.recordResult(job, result, attempted);
    this.#world.emit({ type: 'job-ended', result });
    if (triggered) this.stop(stopForHalt(triggered));
  }

  readonly #fail = (error: unknown): void => this.stop(stopForFault(errorMessage(error)));

  #notice(message: string): void {
    this.#world.emit({ type: 'notice', message });
  }
}
