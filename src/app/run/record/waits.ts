import type { Wait } from '../../../model/run-views.js';
import type { Workspace } from '../../../model/workspace.js';
import { unfinishedSpiderHooks } from '../../../store/hook-records.js';
import { type OpenJob, openJobsOf } from '../../../store/job-records.js';
import { findRuns } from '../../../store/run-records.js';
import { isInQueue } from '../../../store/start-records.js';
import type { Store } from '../../../store/store.js';
import type { RunRow } from '../../../store/tables.js';
import { isAbandoned } from '../../hooks/owed-hooks.js';

/** Who waits for whom through `after`, where either is of this run. */
export function waitsAround(workspace: Workspace, store: Store, own: RunRow): Wait[] {
  if (own.status !== 'running') return [];
  const runs = new Map(findRuns(store, { project: own.project, status: 'running' }).map((run) => [run.id, run]));
  const jobs = openJobsOf(store, [...runs.keys()]);
  const waiting = jobs.filter(({ after, startedAt }) => after !== null && startedAt === null);
  if (waiting.length === 0) return [];
  const bySpider = new Map<string, OpenJob[]>();
  for (const job of jobs) bySpider.set(job.spider, [...(bySpider.get(job.spider) ?? []), job]);
  const hooks = unfinishedSpiderHooks(store, own.project).filter((hook) => !isAbandoned(workspace, hook));
  const hookRuns = new Map(hooks.map(({ spider, run }) => [spider, run]));

  /** Nobody waits for another run's trial, and only a run in the queue waits for one that is in it too. */
  function counts({ run }: OpenJob, waiter: string): boolean {
    return run === waiter || (!runs.get(run)?.trial && (!isInQueue(runs.get(run)) || isInQueue(runs.get(waiter))));
  }

  function upstreamOf(waiter: string, spider: string): Wait['after'] {
    const open = (bySpider.get(spider) ?? []).filter((job) => counts(job, waiter));
    const job = open.find(({ startedAt }) => startedAt !== null) ?? open.find(({ run }) => run === waiter) ?? open[0];
    const run = job?.run ?? hookRuns.get(spider);
    return run === undefined ? [] : [{ spider, run, hook: !job }];
  }

  return waiting.flatMap(({ spider, run, after: stored }) => {
    const names: string[] = JSON.parse(stored ?? '[]');
    const after = names.flatMap((name) => upstreamOf(run, name)).filter((other) => [run, other.run].includes(own.id));
    return after.length > 0 ? { spider, run, after } : [];
  });
}
