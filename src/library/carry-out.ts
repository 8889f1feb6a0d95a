import { startRun } from '../app/run/execute/start-run.js';
import { openRequest } from '../app/run/plan/open-request.js';
import { planRun, type RunPlan } from '../app/run/plan/plan-run.js';
import { closeEmptyResume } from '../app/run/record/open-run.js';
import { openWorkspace } from '../app/workspace/open-workspace.js';
import type { Store } from '../store/store.js';
import type { Answers } from './messages.js';
import type { FleetEvent, FleetReport } from './public-types.js';
import { readOptions } from './read-options.js';

/** What `parallel-crawl` does, with events in place of a terminal. */
export async function carryOut(
  task: keyof Answers,
  options: unknown,
  emit: (event: FleetEvent) => void,
  stopping: AbortSignal,
): Promise<Answers[keyof Answers]> {
  const { home, ...asked } = readOptions(options);
  const workspace = await openWorkspace(home);
  const { request, store } = openRequest(workspace, asked, task === 'plan');
  try {
    const plan = await planRun(workspace, store, request, performance.timeOrigin);
    const publicPlan = { ...plan.report, warnings: plan.warnings };
    if (task === 'plan') return publicPlan;
    if (plan.fleet.jobs.length + plan.fleet.settled.length === 0) return nothingToDo(store, plan);

    // The spiders' lines go to their logs alone.
    const run = await startRun(workspace, store, plan, { event: emit, linesOf: () => () => undefined });
    emit({ type: 'run-started', run: run.id, logDir: run.logDir, plan: publicPlan });
    const interrupt = (): void => run.interrupt('SIGTERM');
    if (stopping.aborted) interrupt();
    stopping.addEventListener('abort', interrupt);
    return await run.finished;
  } finally {
    store.close();
  }
}

function nothingToDo(store: Store, plan: RunPlan): FleetReport {
  closeEmptyResume(store, plan);
  const jobs = plan.skipped.map(({ result }) => result);
  const run = plan.resumed?.id ?? null;
  return { run, project: plan.project, status: 'finished', exitStatus: 0, seconds: 0, errors: [], jobs };
}
