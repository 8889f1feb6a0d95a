import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { errorMessage } from '../../errors/user-error.js';
import { type FleetJob, WATCH_MS } from '../../fleet/launcher.js';
import { stopForDeadline } from '../../fleet/policy/deadline.js';
import { CANCELLED, type RunStop } from '../../fleet/policy/run-stop.js';
import type { ExplainedOutcome, JobResult } from '../../model/jobs.js';
import { withMute } from '../../model/mutes.js';
import type { RunReport } from '../../model/runs.js';
import { isJudged } from '../../model/spider-health.js';
import { addHook, newHook, unfinishedSpiderHooks } from '../../store/hook-records.js';
import type { Store } from '../../store/store.js';
import type { HookRow } from '../../store/tables.js';
import type { RunPlan } from '../run/plan/plan-run.js';
import type { OpenRun } from '../run/record/open-run.js';
import { type HookSetting, reportFileOf } from './hook-process.js';
import { HookQueue, type HookWrites } from './hook-queue.js';
import { warningsOfHooks, withHookResult } from './hook-results.js';
import { isAbandoned, takeOver } from './owed-hooks.js';

type RunEnd = Pick<RunReport, 'status' | 'exitStatus'>;

const STEERING_MS = 500;

export interface AfterHooksParts extends Omit<HookSetting, 'config'> {
  readonly store: Store;
  readonly writes: HookWrites;
  isMuted(spider: string): boolean;
  notice(message: string): void;
}

/** A live run's `afterSpider` and `afterRun` hooks. They run beside its jobs, and hold no slot. */
export class AfterHooks {
  readonly #plan: RunPlan;
  readonly #run: OpenRun;
  readonly #parts: AfterHooksParts;
  readonly #queue: HookQueue;
  readonly #pending = new Map<HookRow, Promise<void>>();
  readonly #ended: HookRow[] = [];
  #phase: 'afterSpider' | 'afterRun' = 'afterSpider';
  #stop: RunStop | null = null;
  #timer: NodeJS.Timeout | undefined;

  constructor(plan: RunPlan, run: OpenRun, parts: AfterHooksParts) {
    this.#plan = plan;
    this.#run = run;
    this.#parts = parts;
    const setting = { ...parts, config: plan.hooks.config };
    this.#queue = new HookQueue(setting, parts.store, parts.writes);
  }

  get #followsSpiders(): boolean {
    return this.#plan.hooks.config.afterSpider !== undefined && !this.#run.row.trial;
  }

  start(): void {
    for (const hook of this.#run.hooks) if (hook.hook === 'afterSpider') this.#enqueue(hook);
  }

  /** Call in the turn in which the result is recorded, so that one commit has both. */
  jobEnded(result: JobResult): void {
    if (!this.#followsSpiders || !isJudged(result)) return;
    const hook = newHook(this.#run.row, 'afterSpider', result);
    this.#parts.writes.add(() => addHook(this.#parts.store, hook));
    this.#enqueue(hook);
  }

  /** A spider waits for the hooks of those before it, in whichever run they are. One that nobody has becomes ours. */
  keepWaiting({ after }: FleetJob): boolean {
    if (after.length === 0 || !this.#followsSpiders) return false;
    if ([...this.#pending.keys()].some(({ spider }) => after.includes(spider ?? ''))) return true;
    const { workspace, store, writes } = this.#parts;
    const { project, supervisor } = this.#run.row;
    const ofOthers = (): HookRow[] =>
      after
        .flatMap((name) => unfinishedSpiderHooks(store, project, name))
        .filter((hook) => hook.supervisor !== supervisor);
    const abandoned = (): HookRow[] => ofOthers().filter((hook) => isAbandoned(workspace, hook));
    if (abandoned().length === 0) return ofOthers().length > 0;
    const taken = writes.attempt(() => abandoned().map((hook) => takeOver(store, hook, supervisor)));
    for (const hook of taken ?? []) this.#enqueue(hook);
    return true;
  }

  /** A halt lets the hooks run, and for a deadline they have times of their own. */
  stop(stop: RunStop): void {
    if (stop.status !== 'interrupted') return;
    this.#stop ??= stop;
    this.#enforceStops();
  }

  /** After `stop`: no more grace. */
  kill(): void {
    this.#queue.stop(CANCELLED, 0);
  }

  /** Call once the jobs have ended. Runs what is left, and calls `watch` meanwhile. */
  async finish(reportNow: () => RunReport, watch: () => void): Promise<void> {
    const timer = setInterval(watch, STEERING_MS);
    await Promise.all(this.#pending.values());
    const afterRun = this.#run.hooks.find(({ hook }) => hook === 'afterRun');
    if (afterRun) {
      this.#phase = 'afterRun';
      await this.#writeReport(afterRun, this.completed(reportNow()));
      if (!this.#stop) this.#parts.notice('Running the afterRun hook.');
      this.#enqueue(afterRun);
      await Promise.all(this.#pending.values());
    }
    clearInterval(timer);
    clearTimeout(this.#timer);
  }

  #enqueue(hook: HookRow): void {
    const ended = this.#queue.run(hook).then((row) => {
      this.#pending.delete(hook);
      this.#ended.push(row);
      if (row.state === 'failed' && row.spider !== null)
        this.#parts.notice(`The afterSpider hook of ${row.spider} failed (${row.detail}).`);
    });
    this.#pending.set(hook, ended);
    this.#enforceStops();
  }

  /** The deadline goes by the date, since a machine may sleep meanwhile. */
  #enforceStops(): void {
    const cutOff = this.#plan.hooks.cutOffs[this.#phase];
    if (this.#stop) this.#queue.stop(this.#stop.running ?? CANCELLED);
    clearTimeout(this.#timer);
    if (!cutOff) return;
    const msLeft = cutOff.at - Date.now();
    if (msLeft > 0) this.#timer = setTimeout(() => this.#enforceStops(), Math.min(msLeft, WATCH_MS)).unref();
    else
      this.#queue.stop(
        stopForDeadline(this.#plan.hooks.until ?? cutOff.at).running as ExplainedOutcome,
        cutOff.graceMs,
      );
  }

  /** The jobs' own end, unless the run was interrupted while only hooks were left. */
  endOf({ status, exitStatus }: RunEnd): RunEnd {
    const stop = status !== 'interrupted' && this.#ended.some(({ state }) => state === 'interrupted') && this.#stop;
    return stop ? { status: stop.status, exitStatus: stop.exitStatus ?? exitStatus } : { status, exitStatus };
  }

  /** The report, with what the hooks that have ended add to it. */
  completed(report: RunReport): RunReport {
    const members = new Set(report.jobs.map(({ spider }) => spider));
    const isOnJob = ({ run, spider, state }: HookRow): boolean =>
      run === report.run && members.has(spider ?? '') && state !== 'interrupted';
    const isMuted = ({ spider, state }: HookRow): boolean =>
      spider !== null && state === 'failed' && this.#parts.isMuted(spider);
    const bySpider = new Map(this.#ended.filter(isOnJob).map((hook) => [hook.spider, hook]));
    return {
      ...report,
      ...this.endOf(report),
      warnings: [
        ...report.warnings,
        ...warningsOfHooks(this.#ended.filter((hook) => !isOnJob(hook) && !isMuted(hook))),
      ],
      jobs: report.jobs.map((job) => {
        const hook = bySpider.get(job.spider);
        return hook ? withMute({ ...job, warnings: withHookResult(job.warnings, hook) }, this.#parts) : job;
      }),
    };
  }

  /** The run's own document, over the lists of the morning report, which a notify command's file has too. */
  async #writeReport(hook: HookRow, report: RunReport): Promise<void> {
    const { workspace, store, writes, logFault } = this.#parts;
    const file = reportFileOf(workspace, hook);
    try {
      const { projectReport } = await import('../report/project-report.js');
      writes.attempt(() => true);
      const lists = projectReport(workspace, store, report.project, this.#plan.source.loaded.spiders);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, `${JSON.stringify({ ...lists, ...report })}\n`);
    } catch (error) {
      logFault(errorMessage(error));
    }
  }
}
