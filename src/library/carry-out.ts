import { deliverWhileIdle } from '../app/delivery/deliver-while-idle.js';
import { stillOwed } from '../app/delivery/delivery-warnings.js';
import type { BeforeRun } from '../app/hooks/before-run.js';
import { startBeforeRun } from '../app/hooks/start-before-run.js';
import { announceIdleRun, onFailedStart } from '../app/notify/run-notifications.js';
import { startRun } from '../app/run/execute/start-run.js';
import { openRequest } from '../app/run/plan/open-request.js';
import { planRun } from '../app/run/plan/plan-run.js';
import { settleEmptyPlan } from '../app/run/record/open-run.js';
import { openWorkspace, workspaceFolder } from '../app/workspace/open-workspace.js';
import type { Answers } from './messages.js';
import type { FleetEvent } from './public-types.js';
import { readOptions } from './read-options.js';

/** What `parallel-crawl` does, with events in place of a terminal. */
export async function carryOut(
  task: keyof Answers,
  options: unknown,
  emit: (event: FleetEvent) => void,
  stopping: AbortSignal,
): Promise<Answers[keyof Answers]> {
  const { home, ...asked } = readOptions(options);
  const warn = (message: string): void => emit({ type: 'notice', message, urgent: true });
  const { project, limit } = asked;
  const folder = workspaceFolder(home);
  const dryRun = task === 'plan';
  const failed = onFailedStart({ home: folder, project, limit, due: asked.options?.due, dryRun }, warn);
  const { workspace, request, store } = await openWorkspace(folder)
    .then((opened) => ({ workspace: opened, ...openRequest(opened, asked, dryRun) }))
    .catch(failed);
  const interruptOnStop = (live: Pick<BeforeRun, 'interrupt'>): void => {
    if (stopping.aborted) live.interrupt('SIGTERM');
    stopping.addEventListener('abort', () => live.interrupt('SIGTERM'));
  };
  let before: BeforeRun | null = null;
  try {
    before = dryRun ? null : await startBeforeRun(workspace, store, request, performance.timeOrigin).catch(failed);
    if (before) interruptOnStop(before);
    const stopped = await before?.finished.catch(failed);
    if (stopped) return stopped;
    const plan = await planRun(workspace, store, { ...request, begun: before?.begun }, performance.timeOrigin).catch(
      failed,
    );
    const publicPlan = { ...plan.report, warnings: plan.warnings };
    if (task === 'plan') return publicPlan;
    const empty = settleEmptyPlan(store, plan);
    if (empty) {
      await before?.closeAsIdle();
      await announceIdleRun(workspace, plan, warn);
      const sent = await deliverWhileIdle(workspace, store, plan, stopping).catch((error) => {
        if (!stopping.aborted) throw error;
      });
      for (const note of sent?.notes ?? []) warn(note);
      for (const { destination, spider, fault } of sent?.results ?? [])
        if (fault !== null) warn(`${spider}: ${stillOwed(destination)}${fault}`);
      return empty;
    }

    // The spiders' lines go to their logs alone.
    const run = await startRun(workspace, store, plan, { event: emit, linesOf: () => () => undefined }).catch(failed);
    emit({ type: 'run-started', run: run.id, logDir: run.logDir, plan: publicPlan });
    interruptOnStop(run);
    return await run.finished;
  } finally {
    await before?.close();
    store.close();
  }
}
