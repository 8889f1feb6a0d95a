import { deliverWhileIdle } from '../app/delivery/deliver-while-idle.js';
import type { BeforeRun } from '../app/hooks/before-run.js';
import { startBeforeRun } from '../app/hooks/start-before-run.js';
import { announceIdleRun, onFailedStart } from '../app/notify/run-notifications.js';
import { startRun } from '../app/run/execute/start-run.js';
import { FAILED_EARLIER } from '../app/run/plan/already-done.js';
import { planRun, type RunPlan } from '../app/run/plan/plan-run.js';
import type { RunRequest } from '../app/run/plan/run-request.js';
import { settleEmptyPlan } from '../app/run/record/open-run.js';
import type { RunReport } from '../model/runs.js';
import type { Workspace } from '../model/workspace.js';
import type { Store } from '../store/store.js';
import { counted } from '../text/wording.js';
import { mayContinue } from './may-continue.js';
import { bannerLines, dryRunLines } from './print/banner.js';
import { deliveryLines, owedLines } from './print/deliveries.js';
import { breaksSilence, summaryLines } from './print/summary.js';
import { type DisplayOptions, RunDisplay } from './run-display.js';
import { handleSignals } from './run-signals.js';

export interface RunManner extends DisplayOptions {
  readonly dryRun?: boolean | undefined;
  readonly yes?: boolean | undefined;
}

/** A whole run in this terminal, from banner to summary. Sets the exit status; null when nothing was started. */
export async function runFleet(
  workspace: Workspace,
  store: Store,
  request: RunRequest,
  manner: RunManner,
): Promise<RunReport | null> {
  const display = new RunDisplay(manner);
  const warn = (line: string): void => display.say([line], 'stderr');
  const { project, limit, options } = request;
  const failed = onFailedStart(
    { home: workspace.home, project, limit, due: options?.due, dryRun: manner.dryRun },
    warn,
  );
  const before = manner.dryRun
    ? null
    : await startBeforeRun(workspace, store, request, performance.timeOrigin).catch(failed);
  try {
    const stopped = before && (await awaitHook(before, display).catch(failed));
    if (!stopped) return await planAndRun(workspace, store, request, manner, { display, warn, failed, before });
    display.say(stopped.warnings.map(({ message }) => `No spider was started, because ${message}`));
    display.document(stopped);
    process.exitCode = stopped.exitStatus;
    return stopped;
  } finally {
    await before?.close();
  }
}

function awaitHook(before: BeforeRun, display: RunDisplay): Promise<RunReport | null> {
  display.narrate(['Running the beforeRun hook.']);
  return before.finished.finally(handleSignals(Promise.resolve(before), display));
}

interface Opening {
  readonly display: RunDisplay;
  readonly before: BeforeRun | null;
  warn(line: string): void;
  failed(error: unknown): Promise<never>;
}

async function planAndRun(
  workspace: Workspace,
  store: Store,
  request: RunRequest,
  manner: RunManner,
  { display, before, warn, failed }: Opening,
): Promise<RunReport | null> {
  const plan = await planRun(workspace, store, { ...request, begun: before?.begun }, performance.timeOrigin).catch(
    failed,
  );
  display.say(
    plan.warnings.map((warning) => `warning: ${warning}`),
    'stderr',
  );
  if (manner.dryRun) {
    if (!manner.json) display.say([...bannerLines(plan), ...dryRunLines(plan)]);
    display.document(plan.report);
    return null;
  }
  const empty = settleEmptyPlan(store, plan);
  if (empty) {
    await before?.closeAsIdle();
    display.narrate(nothingToDoLines(plan));
    display.document(empty);
    await announceIdleRun(workspace, plan, warn);
    await catchUp(workspace, store, plan, display);
    return null;
  }
  display.narrate([...bannerLines(plan), '']);
  if (!(await mayContinue(manner))) {
    await before?.closeAsIdle();
    display.say(['Cancelled.']);
    return null;
  }

  const starting = startRun(workspace, store, plan, display.listener(plan.project, plan.options.tagstring));
  const releaseSignals = handleSignals(starting, display);
  try {
    const run = await starting.catch(failed);
    await display.showProgress(run.progress);
    const report = await run.finished;
    display.hideProgress();
    const summary = summaryLines(report, {
      workspace,
      logDir: run.logDir,
      trial: request.limit !== undefined,
      quiet: manner.quiet,
      variant: plan.options.variant !== undefined,
    });
    if (breaksSilence(report) || !manner.quiet) display.say(summary);
    display.document(report);
    process.exitCode = report.exitStatus;
    return report;
  } finally {
    display.hideProgress();
    releaseSignals();
  }
}

async function catchUp(workspace: Workspace, store: Store, plan: RunPlan, display: RunDisplay): Promise<void> {
  const isTick = plan.request.options?.due === true;
  const { results, notes } = await deliverWhileIdle(workspace, store, plan);
  if (!isTick) display.narrate(deliveryLines(results));
  display.say([...notes, ...(isTick ? [] : owedLines(results))], 'stderr');
}

function nothingToDoLines({ project, request, resumed, skipped }: RunPlan): string[] {
  // Cron mails whatever a tick prints.
  if (request.options?.due)
    return process.stdout.isTTY ? ['Nothing is due; --dry-run shows when each spider will be.'] : [];
  if (skipped.length === 0) return [`Nothing to run: no spider of ${project} passes the filters.`];
  const failedBefore = skipped.some(({ result }) => result.detail === FAILED_EARLIER);
  return [
    `Nothing is left${resumed ? ` of run ${resumed.id}` : ''}: skipping ${counted(skipped.length, 'spider')} already done.`,
    ...(failedBefore ? ['Some of them failed; --resume-failed runs those again.'] : []),
  ];
}
