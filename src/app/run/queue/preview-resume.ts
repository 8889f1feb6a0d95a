// What a resume over the API would do, from the same plan that it would follow.
import { UserError } from '../../../errors/user-error.js';
import type { SettledJob } from '../../../fleet/supervisor-plan.js';
import type { ResumePreview } from '../../../model/run-views.js';
import type { Workspace } from '../../../model/workspace.js';
import { spiderHealthOf } from '../../../store/health-records.js';
import { hooksOf } from '../../../store/hook-records.js';
import { type JobRecord, jobsOf } from '../../../store/job-records.js';
import type { Store } from '../../../store/store.js';
import type { RunRow } from '../../../store/tables.js';
import { isResumed } from '../../hooks/plan-hooks.js';
import type { RunPlan } from '../plan/plan-run.js';
import { planStart } from './plan-start.js';

type Entry = ResumePreview['spiders'][number];

const HELD = 'its crawl is held; accept it, or start the spider anew';
const RETIRED = 'it is no longer an active spider of the project';

function planResume(
  workspace: Workspace,
  store: Store,
  { id: run, project }: RunRow,
  resumeFailed: boolean,
  resumeSpiders: readonly string[] | undefined,
): Promise<RunPlan> {
  return planStart(workspace, store, { project, run, resumeFailed, resumeSpiders }, Date.now());
}

const entryOf = ({ result: { spider, detail } }: SettledJob): Entry => ({ spider, detail: detail ?? '' });

/** Of these spiders, those that the plan does not take up, and why. */
function leftOutOf(plan: RunPlan, spiders: readonly string[]): Entry[] {
  const taken = new Set([...plan.fleet.jobs, ...plan.fleet.settled.map(({ job }) => job)].map(({ spider }) => spider));
  const skipped = new Map(plan.skipped.map((job) => [job.job.spider, entryOf(job)]));
  const retired = new Set(plan.retired);
  return spiders
    .filter((spider) => !taken.has(spider))
    .map(
      (spider) => skipped.get(spider) ?? { spider, detail: retired.has(spider) ? RETIRED : 'it is not in this run' },
    );
}

/**
 * A `retry` takes what failed, with what was skipped for coming after a failure. It leaves a held crawl for the operator
 * to judge. Otherwise it is a plain resume, of what is unfinished and what has been added.
 */
export async function previewResume(
  workspace: Workspace,
  store: Store,
  run: RunRow,
  retry: boolean,
): Promise<ResumePreview> {
  const { project } = run;
  const earlier = new Map(jobsOf(store, run.id).map((job) => [job.spider, job]));
  const isHeld = ({ spider, reason }: JobRecord): boolean =>
    reason === 'held' || spiderHealthOf(store, project, spider)?.recent[0]?.reason === 'held';
  const wanted = [...earlier.values()].filter(({ outcome, reason }) =>
    retry ? outcome === 'failed' || reason === 'upstream' : outcome === 'interrupted' || outcome === 'not-started',
  );
  const held = new Set(retry ? wanted.filter(isHeld).map(({ spider }) => spider) : []);
  const names = wanted.map(({ spider }) => spider).filter((spider) => !held.has(spider));
  const plan = await planResume(workspace, store, run, retry, retry ? names : undefined);

  const added = earlier.size > 0 ? 'added since the run began' : '';
  const spiders: Entry[] = [];
  const settled = plan.fleet.settled.map(entryOf);
  for (const { spider } of plan.fleet.jobs) {
    const job = earlier.get(spider);
    const isDone = !run.trial && (spiderHealthOf(store, project, spider)?.lastOkAt ?? 0) > plan.doneSince;
    if (isDone) settled.push({ spider, detail: 'another run has finished it since' });
    else spiders.push({ spider, detail: job ? (job.detail ?? job.reason ?? '') : added });
  }
  const leftOut = [...[...held].map((spider) => ({ spider, detail: HELD })), ...leftOutOf(plan, names)];
  const hooks = hooksOf(store, run.id).filter(
    (hook) => hook.hook !== 'beforeRun' && isResumed(hook, plan.request.resume),
  ).length;
  return { project, run: run.id, spiders, settled, leftOut, hooks };
}

/** Throws unless a resume would take up each of these spiders. */
export async function requireResumable(
  workspace: Workspace,
  store: Store,
  run: RunRow,
  spiders: readonly string[],
): Promise<void> {
  const [refused] = leftOutOf(await planResume(workspace, store, run, false, spiders), spiders);
  if (refused) throw new UserError(`body.spiders: ${refused.spider} cannot be resumed, since ${refused.detail}`);
}
