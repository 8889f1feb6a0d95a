import { formatRow } from '../../../fleet/job-log.js';
import type { AttemptResult, FleetJob } from '../../../fleet/launcher.js';
import type { UpstreamState } from '../../../fleet/policy/upstreams.js';
import type { Claim, Heartbeat, RunRecord } from '../../../fleet/run-record.js';
import { sizeOfLog } from '../../../fleet/spider-log.js';
import type { NetworkOutage } from '../../../model/contact.js';
import type { JobResult } from '../../../model/jobs.js';
import { endsMute } from '../../../model/mutes.js';
import type { Steering } from '../../../model/runs.js';
import { isJudged } from '../../../model/spider-health.js';
import { runtimeDir, spiderLogFile, type Workspace, workspacePath } from '../../../model/workspace.js';
import {
  claimOn,
  NO_RUN,
  putClaim,
  releaseAllClaims,
  releaseClaim,
  slotsOfOthers,
} from '../../../store/claim-records.js';
import { advanceHealth, noteCutShort, spiderHealthOf } from '../../../store/health-records.js';
import {
  addAttempt,
  columnsOf,
  datePausedJobs,
  type LogPart,
  markPausedJobs,
  UNJUDGED,
  updateJob,
} from '../../../store/job-records.js';
import { muteOf, putMute } from '../../../store/mute-records.js';
import { closeRun, type RunClosure, runById, updateRun } from '../../../store/run-records.js';
import { hasSteering, takeSteering } from '../../../store/steering-records.js';
import type { Store } from '../../../store/store.js';
import { forgetPulse } from '../../../store/telemetry-records.js';
import { SurvivorRecovery } from '../execute/survivor-recovery.js';
import type { RunPlan } from '../plan/plan-run.js';
import { slotsOwedToQueue } from '../queue/slot-use.js';
import type { OpenRun } from './open-run.js';
import { OtherRuns } from './other-runs.js';
import { TelemetryRecorder } from './telemetry-recorder.js';
import { type BacklogListener, WriteBacklog } from './write-backlog.js';

/** A run's record in the workspace database and its job logs. */
export class StoredRunRecord implements RunRecord {
  readonly #workspace: Workspace;
  readonly #store: Store;
  readonly #run: OpenRun;
  readonly #doneSince: number;
  /** Under `--due` a failure counts as done too, so that two schedulers do not both run one scheduled slot. */
  readonly #doneBy: 'lastOkAt' | 'lastEndedAt';
  /** A job on a worker takes nothing from this machine's budget. */
  readonly #runsHere: boolean;
  readonly #needsOwnCrawl: boolean;
  readonly #listener: BacklogListener;
  readonly #backlog: WriteBacklog;
  readonly #recovery: SurvivorRecovery;
  readonly #otherRuns: OtherRuns;
  readonly #telemetry = new TelemetryRecorder();
  /** By spider: the size of its log when its latest attempt began. */
  readonly #logStarts = new Map<string, number | null>();
  #hadPausedJobs = false;
  #hadPause = false;

  constructor(workspace: Workspace, store: Store, run: OpenRun, plan: RunPlan, listener: BacklogListener) {
    this.#workspace = workspace;
    this.#store = store;
    this.#run = run;
    this.#needsOwnCrawl = plan.request.queued?.ownCrawl ?? false;
    this.#doneSince = this.#needsOwnCrawl ? Number.POSITIVE_INFINITY : plan.doneSince;
    this.#doneBy = plan.request.options?.due ? 'lastEndedAt' : 'lastOkAt';
    this.#runsHere = plan.cluster === null;
    this.#listener = listener;
    this.#backlog = new WriteBacklog(store, listener);
    const freeSpiders = (supervisor: string): void => this.#backlog.add(() => releaseAllClaims(store, supervisor));
    this.#recovery = new SurvivorRecovery(runtimeDir(workspace), freeSpiders, listener.fault);
    this.#recovery.checkAll();
    this.#otherRuns = new OtherRuns(store, run.row, (supervisor) => this.#recovery.isAlive(supervisor));
    if (plan.request.queued && !plan.resumed) {
      const upstreams = plan.fleet.jobs.flatMap(({ after }) => after);
      this.#otherRuns.lookBack(upstreams, plan.doneSince);
    }
  }

  /** For others whose writes must keep their order with this record's. */
  get writes(): Pick<WriteBacklog, 'add' | 'attempt'> {
    return this.#backlog;
  }

  claim(job: FleetJob, attempt: number, admits: (others: number) => boolean): Claim {
    const store = this.#store;
    const { id, project, supervisor, trial } = this.#run.row;
    const { spider } = job;
    const claim = this.#backlog.attempt((): Claim => {
      const holder = claimOn(store, project, spider);
      if (holder && holder.supervisor !== supervisor) {
        if (!this.#recovery.isAlive(holder.supervisor) || holder.run === NO_RUN || this.#needsOwnCrawl) return 'later';
        // A variant does not do the night's work, so the night waits for it.
        if (!trial && JSON.parse(runById(store, holder.run)?.options ?? '{}').variant) return 'later';
        this.#otherRuns.sawIn(holder.run, spider);
        return 'already-running';
      }
      const others = slotsOfOthers(store, supervisor);
      for (const other of others) this.#recovery.checkNowAndThen(other.supervisor);
      if (!trial && (spiderHealthOf(store, project, spider)?.[this.#doneBy] ?? 0) > this.#doneSince)
        return 'already-done';
      const owed = slotsOwedToQueue(this.#workspace, store, this.#run.row);
      if (!admits(others.reduce((sum, other) => sum + other.slots, owed))) return 'not-admitted';

      putClaim(store, { project, spider, run: id, supervisor, holdsSlot: this.#runsHere ? 1 : 0 });
      const file = spiderLogFile(this.#run.logDir, spider);
      const log = { log: workspacePath(this.#workspace, file), logFrom: sizeOfLog(file) };
      this.#logStarts.set(spider, log.logFrom);
      updateJob(store, id, spider, { ...UNJUDGED, state: 'running', attempts: attempt, startedAt: Date.now(), ...log });
      return 'granted';
    });
    return claim ?? 'busy';
  }

  recordRequeue({ spider }: FleetJob, { result, startedAt }: AttemptResult): void {
    const { id, project, supervisor } = this.#run.row;
    const log = this.#logPartOf(spider);
    this.#backlog.add(() => {
      if (result.reason !== 'outage') addAttempt(this.#store, id, result, startedAt, log);
      updateJob(this.#store, id, spider, { ...columnsOf(result), outcome: null, state: 'waiting', memoryMb: null });
      putClaim(this.#store, { project, spider, run: id, supervisor, holdsSlot: 0 });
    });
  }

  recordWait({ spider }: FleetJob): void {
    const { id, project, supervisor } = this.#run.row;
    this.#backlog.add(() => {
      updateJob(this.#store, id, spider, { state: 'waiting', memoryMb: null });
      putClaim(this.#store, { project, spider, run: id, supervisor, holdsSlot: 0 });
    });
  }

  recordResult(job: FleetJob, result: JobResult, attempt: AttemptResult | null): void {
    const store = this.#store;
    const { id, project, supervisor, trial } = this.#run.row;
    const endedAt = Date.now();
    if (isJudged(result)) {
      this.#appendRow(
        formatRow(job, result, attempt ?? { startedAt: endedAt - result.seconds * 1000, stdoutBytes: 0 }),
      );
    }
    const { spider } = result;
    const kept = attempt && result.reason !== 'outage' && { ...attempt, log: this.#logPartOf(spider) };
    this.#backlog.add(() => {
      if (kept) addAttempt(store, id, result, kept.startedAt, kept.log);
      updateJob(store, id, spider, { ...columnsOf(result), state: 'done', memoryMb: null });
      if (isJudged(result) && !trial) {
        const mute = muteOf(store, project, spider);
        if (mute && endsMute(mute, spiderHealthOf(store, project, spider), result))
          putMute(store, project, spider, null);
        advanceHealth(store, project, id, result, endedAt);
      }
      if (result.reason === 'deadline' && !trial) noteCutShort(store, project, spider, result.seconds);
      if (result.attempts > 0) releaseClaim(store, supervisor, project, spider);
    });
  }

  statesElsewhere(spiders: readonly string[]): Map<string, UpstreamState> {
    const states = new Map<string, UpstreamState>();
    try {
      for (const spider of spiders) {
        const state = this.#otherRuns.stateOf(spider);
        if (state) states.set(spider, state);
      }
    } catch (error) {
      queueMicrotask(() => this.#listener.fault(error));
    }
    return states;
  }

  circlesElsewhere(): Map<string, string[]> {
    try {
      return this.#otherRuns.circles();
    } catch (error) {
      queueMicrotask(() => this.#listener.fault(error));
      return new Map();
    }
  }

  /** A trial is asked for to see how the spider does, so no mute applies to it. */
  isMuted(spider: string): boolean {
    const { project, trial } = this.#run.row;
    try {
      return !trial && muteOf(this.#store, project, spider) !== undefined;
    } catch {
      // The next write reports a fault of the database.
      return false;
    }
  }

  heartbeat(beat: Heartbeat): void {
    const { running, paused, pausedSpiders, slots } = beat;
    const outage = beat.outage && JSON.stringify(beat.outage);
    const outages = this.#afterEarlierOutages(beat.outages);
    const { id } = this.#run.row;
    this.#backlog.attempt(() => {
      updateRun(this.#store, id, { seenAt: Date.now(), paused: paused ? 1 : 0, slots, outage, outages });
      this.#telemetry.record(this.#store, id, beat);
      if (pausedSpiders.length > 0 || this.#hadPausedJobs) markPausedJobs(this.#store, id, pausedSpiders);
      this.#hadPausedJobs = pausedSpiders.length > 0;
      for (const { spider, state, seconds, pages, items, memoryMb } of running) {
        const figures = { seconds: Math.round(seconds), pages, items, memoryMb };
        updateJob(this.#store, id, spider, { ...figures, state: state === 'paused' ? 'paused' : 'running' });
      }
      const hasPause = paused || pausedSpiders.length > 0 || running.some(({ state }) => state === 'paused');
      if (hasPause || this.#hadPause) datePausedJobs(this.#store, id, paused, Date.now());
      this.#hadPause = hasPause;
    });
  }

  /** Once the jobs have ended, when the last heartbeat's word on them no longer holds. */
  jobsEnded(outages: readonly NetworkOutage[]): void {
    const { id } = this.#run.row;
    this.#backlog.add(() => {
      updateRun(this.#store, id, { outage: null, outages: this.#afterEarlierOutages(outages) });
      forgetPulse(this.#store, id);
    });
  }

  /** In place of the heartbeat, once the jobs have ended. */
  stillAlive(): void {
    this.#backlog.attempt(() => updateRun(this.#store, this.#run.row.id, { seenAt: Date.now() }));
  }

  takeSteering(): Steering[] {
    const { id } = this.#run.row;
    return (hasSteering(this.#store, id) && this.#backlog.attempt(() => takeSteering(this.#store, id))) || [];
  }

  async close(closure: RunClosure): Promise<void> {
    await this.#recovery.settled();
    this.#backlog.add(() => {
      closeRun(this.#store, this.#run.row, closure);
      releaseAllClaims(this.#store, this.#run.row.supervisor);
    });
    await this.#backlog.drain();
    for (const jobLog of this.#run.jobLogs) jobLog.close();
  }

  #logPartOf(spider: string): LogPart {
    return { logFrom: this.#logStarts.get(spider) ?? null, logTo: sizeOfLog(spiderLogFile(this.#run.logDir, spider)) };
  }

  #afterEarlierOutages(outages: readonly NetworkOutage[]): string {
    return JSON.stringify([...JSON.parse(this.#run.row.outages), ...outages]);
  }

  #appendRow(row: string): void {
    for (const jobLog of this.#run.jobLogs) {
      try {
        jobLog.append(row);
      } catch (error) {
        // Later, so that the run is not closed from within the settling of one of its jobs.
        queueMicrotask(() => this.#listener.fault(error));
      }
    }
  }
}
