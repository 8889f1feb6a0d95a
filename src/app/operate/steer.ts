import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../../errors/user-error.js';
import type { Steered } from '../../model/api.js';
import { isRunId, type SteeringAction } from '../../model/runs.js';
import type { Workspace } from '../../model/workspace.js';
import { isUnfinished, jobsOf } from '../../store/job-records.js';
import { markPaused, pausedSpiders } from '../../store/mark-records.js';
import { findRuns, runById } from '../../store/run-records.js';
import type { Store } from '../../store/store.js';
import type { RunRow } from '../../store/tables.js';
import { didYouMean } from '../../text/names.js';
import { projectsToShow } from '../definitions/known-projects.js';
import { awaitsAnswer, steerRun } from '../run/queue/queued-runs.js';
import { recordDeadRuns } from '../run/record/dead-runs.js';
import { requireRun } from './view-runs.js';

const POLL_MS = 50;
const ANSWER_WITHIN_MS = 15_000;

/**
 * Leaves a request for each live run that it concerns, and returns at once. `target` is a project or a run's id.
 * With any unknown spider among the names, nothing is asked.
 */
export async function requestSteering(
  workspace: Workspace,
  store: Store,
  target: string,
  spiders: readonly string[],
  action: SteeringAction,
): Promise<Steered[]> {
  recordDeadRuns(workspace, store);
  const byId = isRunId(target);
  if (!byId) await projectsToShow(workspace, store, target);
  return store.writeTransaction(() => {
    const runs = byId ? [requireRun(store, target)] : findRuns(store, { project: target, status: 'running' });
    const live = runs.filter((run) => run.status === 'running');
    const lifted = action.action === 'unpause' ? liftPauses(store, runs[0]?.project ?? target, spiders) : [];
    if (live.length === 0 && lifted.length === 0) throw new UserError(`${target} is not running; see crawlctl status`);
    const steered = (spiders.length > 0 ? [...new Set(spiders)] : [null]).flatMap((spider) =>
      (spider !== null && lifted.includes(spider)
        ? runsWith(store, live, spider)
        : runsToSteer(store, live, spider)
      ).map(({ id, project }) => ({ run: id, project, spider })),
    );
    for (const { run, spider } of steered) steerRun(store, run, { ...action, spider });
    return steered;
  });
}

/** Ends the pauses that were asked for over the API, which last between runs too. */
function liftPauses(store: Store, project: string, spiders: readonly string[]): string[] {
  const paused = pausedSpiders(store, project);
  const lifted = spiders.filter((spider) => paused.has(spider));
  for (const spider of lifted) markPaused(store, project, spider, false);
  return lifted;
}

function runsWith(store: Store, runs: readonly RunRow[], spider: string): readonly RunRow[] {
  return runs.filter((run) => isUnfinished(store, run.id, spider));
}

function runsToSteer(store: Store, runs: readonly RunRow[], spider: string | null): readonly RunRow[] {
  if (spider === null) return runs;
  const running = runsWith(store, runs, spider);
  if (running.length > 0) return running;
  const members = runs.flatMap((run) => jobsOf(store, run.id).map((job) => job.spider));
  if (members.includes(spider)) throw new UserError(`${spider} has ended already; see crawlctl status`);
  throw new UserError(`no live run has a spider ${spider}; ${didYouMean(spider, members) ?? 'see crawlctl status'}`);
}

/** Resolves once each supervisor has taken its requests. */
export async function awaitAnswers(workspace: Workspace, store: Store, steered: readonly Steered[]): Promise<void> {
  const deadline = performance.now() + ANSWER_WITHIN_MS;
  for (const { run } of steered) {
    while (awaitsAnswer(store, run)) {
      if (performance.now() > deadline) {
        const pid = runById(store, run)?.pid;
        throw new UserError(`run ${run} does not answer, though the request stands; is process ${pid} suspended?`);
      }
      await sleep(POLL_MS);
      recordDeadRuns(workspace, store);
    }
  }
}

/** Resolves once each job or run has ended, which a supervisor records only when its processes are gone. */
export async function awaitEnds(workspace: Workspace, store: Store, steered: readonly Steered[]): Promise<void> {
  const isOver = ({ run, spider }: Steered): boolean =>
    spider === null ? runById(store, run)?.status !== 'running' : !isUnfinished(store, run, spider);
  for (const each of steered) {
    while (!isOver(each)) {
      await sleep(POLL_MS);
      recordDeadRuns(workspace, store);
    }
  }
}
