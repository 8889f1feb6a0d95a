import { errorMessage } from '../../../errors/user-error.js';
import type { FleetEvent, FleetProgress } from '../../../fleet/fleet-events.js';
import { JobOutput, type LineSink } from '../../../fleet/job-output.js';
import type { FleetJob } from '../../../fleet/launcher.js';
import { stopPolicyOf } from '../../../fleet/policy/run-settings.js';
import { stopForCancel, stopForFault, stopForSignal } from '../../../fleet/policy/run-stop.js';
import { SpiderLog } from '../../../fleet/spider-log.js';
import { Supervisor } from '../../../fleet/supervisor.js';
import { systemClock } from '../../../machine/clock.js';
import { ProcessKeeper } from '../../../machine/processes/process-keeper.js';
import type { JobResult } from '../../../model/jobs.js';
import { withMute } from '../../../model/mutes.js';
import type { RunReport } from '../../../model/runs.js';
import { runtimeDir, spiderLogFile, type Workspace } from '../../../model/workspace.js';
import type { Store } from '../../../store/store.js';
import { RunDeliveries } from '../../delivery/run-deliveries.js';
import { AfterHooks } from '../../hooks/after-hooks.js';
import { announceRun } from '../../notify/run-notifications.js';
import type { RunPlan } from '../plan/plan-run.js';
import { openRun } from '../record/open-run.js';
import { openRunLog } from '../record/run-log.js';
import { StoredRunRecord } from '../record/stored-run-record.js';
import { afterRun } from './after-run.js';
import { JobData } from './job-data.js';
import { networkAccess } from './network-access.js';
import { placeHere } from './placement.js';

export interface RunListener {
  event(event: FleetEvent): void;
  /** Where one attempt's output is to be shown. */
  linesOf(job: FleetJob): LineSink;
}

export interface LiveRun {
  readonly id: string;
  readonly logDir: string;
  /** Resolves when no process of the run is left and its end is on record. */
  readonly finished: Promise<RunReport>;
  progress(): FleetProgress;
  /** Starts nothing more, and gives each running job its grace period. */
  interrupt(signal: NodeJS.Signals): void;
  /** After `interrupt`: no more grace. */
  kill(): void;
}

/** Carries out a plan in this process. It throws only if nothing has started. */
export async function startRun(
  workspace: Workspace,
  store: Store,
  plan: RunPlan,
  listener: RunListener,
): Promise<LiveRun> {
  const keeper = new ProcessKeeper(runtimeDir(workspace), stopPolicyOf(plan.fleet.settings));
  try {
    return await supervise(workspace, store, plan, listener, keeper);
  } catch (error) {
    await keeper.close();
    throw error;
  }
}

async function supervise(
  workspace: Workspace,
  store: Store,
  plan: RunPlan,
  listener: RunListener,
  keeper: ProcessKeeper,
): Promise<LiveRun> {
  const began = performance.now();
  const run = openRun(workspace, store, plan, keeper.supervisor);
  const errors = new Set<string>();
  const runLog = openRunLog(run.logDir, (error) => logFault(errorMessage(error)));
  const emit = (event: FleetEvent): void => {
    if (event.type === 'job-ended') for (const follower of [hooks, deliveries]) follower.jobEnded(event.result);
    runLog.record(event);
    listener.event(event);
    placement.recorded?.(event);
  };
  const notice = (message: string): void => emit({ type: 'notice', message });
  const warn = (message: string): void => emit({ type: 'notice', message, urgent: true });

  let logsAreWhole = true;
  function logFault(message: string): void {
    if (!logsAreWhole) return;
    logsAreWhole = false;
    errors.add(`${message}. The crawls went on, but their logs have gaps`);
    notice(`Logs are being lost: ${message}.`);
  }
  function giveUp(message: string, lead = 'Stopping'): void {
    if (errors.has(message)) return;
    errors.add(message);
    notice(`${lead}: ${message}.`);
    supervisor.stop(stopForFault(message));
  }

  const data = new JobData(workspace, plan, run);
  const { cluster } = plan;
  const placement = cluster
    ? await (await import('./place-on-cluster.js')).placeOnCluster(workspace, { ...plan, cluster }, data, {
        notice,
        warn,
        giveUp,
      })
    : placeHere(workspace, plan, data, keeper);
  const { launcher } = placement;
  const load = await launcher.measure();
  const record = new StoredRunRecord(workspace, store, run, plan, {
    locked: (error) => notice(`No job starts while ${errorMessage(error)}.`),
    fault: (error) => giveUp(errorMessage(error), 'Stopping, because the run cannot be recorded'),
  });
  const outputFor = (job: FleetJob): JobOutput => {
    const log = new SpiderLog(spiderLogFile(run.logDir, job.spider), logFault);
    return new JobOutput(log, listener.linesOf(job), job.command === null ? 'builtin' : 'command');
  };
  const conclude = data.conclude.bind(data);
  const isMuted = (spider: string): boolean => record.isMuted(spider);
  const parts = { workspace, store, writes: record.writes, isMuted, keeper, logFault, notice };
  const hooks = new AfterHooks(plan, run, parts);
  const deliveries = new RunDeliveries(plan, run, parts);
  const network = networkAccess(workspace, plan, { data, placement, warn });
  const surroundings = { clock: systemClock, hooks, launcher, record, network, outputFor, conclude, emit };
  const supervisor = new Supervisor(plan.fleet, surroundings, load);

  async function finish(): Promise<RunReport> {
    const { order: _order, settled: _settled, ...planned } = plan.report;
    runLog.logger.info({ run: run.row.id, ...planned }, 'run-started');
    const announceEnd = await announceRun(workspace, store, plan, run.row.id, warn);
    placement.start?.();
    hooks.start();
    const fleet = await supervisor.run();
    record.jobsEnded(fleet.outages);
    const reportNow = (): RunReport => ({
      run: run.row.id,
      project: plan.project,
      status: fleet.status,
      exitStatus: errors.size > 0 ? fleet.exitStatus || 1 : fleet.exitStatus,
      seconds: Math.round(performance.now() - began) / 1000,
      errors: [...errors],
      warnings: [],
      ...(fleet.outages.length > 0 && { outages: fleet.outages }),
      jobs: inPlannedOrder(plan, [...fleet.results, ...plan.skipped.map(({ result }) => withMute(result, record))]),
    });
    const watch = (): void => {
      record.stillAlive();
      if (!record.takeSteering().some(({ action, spider }) => action === 'cancel' && !spider)) return;
      hooks.stop(stopForCancel());
      deliveries.stop();
    };
    if (fleet.status === 'interrupted') deliveries.stop();
    await deliveries.finish(watch);
    await hooks.finish(() => deliveries.completed(reportNow()), watch);
    const { status, exitStatus } = hooks.endOf(fleet);
    await record.close({ status, exitStatus, endedAt: Date.now() });
    await placement.close?.();
    await keeper.close();
    const report = hooks.completed(deliveries.completed(reportNow()));
    runLog.logger.info(
      { status, exitStatus: report.exitStatus, seconds: report.seconds, outages: report.outages },
      'run-ended',
    );
    await announceEnd(report);
    afterRun(workspace, store, plan, notice);
    runLog.close();
    return report;
  }

  return {
    id: run.row.id,
    logDir: run.logDir,
    // After the caller has had its turn to set up, so that it misses no event.
    finished: new Promise(setImmediate).then(finish),
    progress: () => supervisor.progress(),
    interrupt(signal): void {
      supervisor.stop(stopForSignal(signal));
      deliveries.stop();
    },
    kill(): void {
      supervisor.kill();
      hooks.kill();
    },
  };
}

/** By Seq, with what a resume skipped among the rest. */
function inPlannedOrder(plan: RunPlan, results: readonly JobResult[]): JobResult[] {
  const jobs = [...plan.fleet.jobs, ...[...plan.fleet.settled, ...plan.skipped].map(({ job }) => job)];
  const seqs = new Map(jobs.map(({ spider, seq }) => [spider, seq]));
  return results.toSorted((a, b) => (seqs.get(a.spider) ?? 0) - (seqs.get(b.spider) ?? 0));
}
