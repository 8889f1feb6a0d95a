import type { JobRecord } from './job-records.js';
import type { Store } from './store.js';
import type { RunRow } from './tables.js';

export type LiveJob = Pick<JobRecord, 'run' | 'project' | 'spider' | 'state' | 'pages' | 'items'>;

/** The unfinished jobs of every live run, or one spider's. A spider that two runs want has its started job last. */
export function liveJobs(store: Store, of?: { readonly project: string; readonly spider: string }): LiveJob[] {
  let runs = store.query.selectFrom('runs').select('id').where('status', '=', 'running');
  let jobs = store.query.selectFrom('jobs').select(['run', 'project', 'spider', 'state', 'pages', 'items']);
  if (of) {
    runs = runs.where('project', '=', of.project);
    jobs = jobs.where('spider', '=', of.spider);
  }
  return store.all(jobs.where('run', 'in', runs).where('state', '!=', 'done').orderBy('startedAt'));
}

/** The jobs that were cut off or never started, of the project's runs that have shown life since then. */
export function jobsCutOffSince(
  store: Store,
  project: string,
  since: number,
): (Pick<JobRecord, 'spider' | 'reason'> & Pick<RunRow, 'seenAt' | 'startedAt'>)[] {
  return store.all(
    store.query
      .selectFrom('runs')
      .innerJoin('jobs', 'jobs.run', 'runs.id')
      .select(['spider', 'reason', 'seenAt', 'runs.startedAt'])
      .where('runs.project', '=', project)
      .where('trial', '=', 0)
      .where('seenAt', '>=', since)
      .where('outcome', 'in', ['interrupted', 'not-started']),
  );
}

/** Newest first. */
export function latestJobsOf(store: Store, project: string, spider: string, limit: number): JobRecord[] {
  const jobs = store.query.selectFrom('jobs').selectAll().where('project', '=', project).where('spider', '=', spider);
  return store.all(jobs.orderBy('run', 'desc').limit(limit));
}
