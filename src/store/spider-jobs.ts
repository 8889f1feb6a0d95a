// One spider's jobs over all runs.
import type { JobRecord } from './job-records.js';
import type { Store } from './store.js';

/** The one that started last, not counting trials. */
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

/** Newest first. */
export function latestJobsOf(store: Store, project: string, spider: string, limit: number): JobRecord[] {
  const jobs = store.query.selectFrom('jobs').selectAll().where('project', '=', project).where('spider', '=', spider);
  return store.all(jobs.orderBy('run', 'desc').limit(limit));
}
