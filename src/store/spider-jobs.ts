// One spider's jobs over all runs.
import type { JobRecord } from './job-records.js';
import type { Store } from './store.js';

/** Its unfinished jobs in live runs, trials aside. */
export function liveJobsOf(store: Store, project: string, spider: string): JobRecord[] {
  const live = store.query.selectFrom('runs').select('id').where('status', '=', 'running').where('trial', '=', 0);
  const jobs = store.query.selectFrom('jobs').selectAll().where('run', 'in', live);
  return store.all(jobs.where('project', '=', project).where('spider', '=', spider).where('state', '!=', 'done'));
}

/** The one that started last, trials aside. */
export function lastStartedJob(store: Store, project: string, spider: string): JobRecord | undefined {
  return store.get(
    store.query
      .selectFrom('jobs')
      .innerJoin('runs', 'runs.id', 'jobs.run')
      .selectAll('jobs')
      .where('jobs.project', '=', project)
      .where('jobs.spider', '=', spider)
      .where('jobs.startedAt', 'is not', null)
      .where('runs.trial', '=', 0)
      .orderBy('jobs.startedAt', 'desc')
      .limit(1),
  );
}
