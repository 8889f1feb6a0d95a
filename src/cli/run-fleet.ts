import { startRun } from '../app/run/execute/start-run.js';
import { FAILED_EARLIER } from '../app/run/plan/already-done.js';
import { planRun, type RunPlan } from '../app/run/plan/plan-run.js';
import type { RunRequest } from '../app/run/plan/run-request.js';
import { closeEmptyResume } from '../app/run/record/open-run.js';
import type { RunReport } from '../model/runs.js';
import type { Workspace } from '../model/workspace.js';
import type { Store } from '../store/store.js';
import { counted } from '../text/wording.js';
import { mayContinue } from './may-continue.js';
import { bannerLines, dryRunLines } from './print/banner.js';
import { summaryLines } from './print/summary.js';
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
  const plan = await planRun(workspace, store, request, performance.timeOrigin);
  display.say(
    plan.warnings.map((warning) => `warning: ${warning}`),
    'stderr',
  );
  if (manner.dryRun) {
    if (!manner.json) display.say([...bannerLines(plan), ...dryRunLines(plan)]);
    display.document(plan.report);
    return null;
  }
  if (plan.fleet.jobs.length + plan.fleet.settled.length === 0) {
    reportNothingToDo(store, plan, display);
    return null;
  }
  display.narrate([...bannerLines(plan), '']);
  if (!(await mayContinue(manner))) {
    display.say(['Cancelled.']);
    return null;
  }

  const starting = startRun(workspace, store, plan, display.listener(plan.project, plan.options.tagstring));
  const releaseSignals = handleSignals(starting, display);
  try {
    const run = await starting;
    await display.showProgress(run.progress);
    const report = await run.finished;
    display.hideProgress();
    const summary = summaryLines(report, { workspace, logDir: run.logDir, trial: request.limit !== undefined });
    if (report.exitStatus !== 0 || !manner.quiet) display.say(summary);
    display.document(report);
    process.exitCode = report.exitStatus;
    return report;
  } finally {
    display.hideProgress();
    releaseSignals();
  }
}

function reportNothingToDo(store: Store, plan: RunPlan, display: RunDisplay): void {
  const jobs = plan.skipped.map(({ result }) => result);
  const run = plan.resumed?.id ?? null;
  closeEmptyResume(store, plan);
  const failedBefore = jobs.some(({ detail }) => detail === FAILED_EARLIER);
  const where = run === null ? '' : ` of run ${run}`;
  const report = { run, project: plan.project, status: 'finished', exitStatus: 0, seconds: 0, errors: [], jobs };
  if (plan.request.options?.due) {
    // Cron mails whatever a tick prints.
    if (process.stdout.isTTY) display.narrate(['Nothing is due; --dry-run shows when each spider will be.']);
    display.document(report);
    return;
  }
  display.narrate([
    jobs.length === 0
      ? `Nothing to run: no spider of ${plan.project} passes the filters.`
      : `Nothing is left${where}: skipping ${counted(jobs.length, 'spider')} already done.`,
    ...(failedBefore ? ['Some of them failed; --resume-failed runs those again.'] : []),
  ]);
  display.document(report);
}
