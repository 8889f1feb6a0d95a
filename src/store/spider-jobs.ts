// One spider's jobs over all runs.
import { sql } from 'kysely';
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

export interface JobInRun extends JobRecord {
  /** Its run counts for no spider health, which is also so of a batch or a recrawl. */
  readonly isTrial: 0 | 1;
  readonly isOfLists: 0 | 1 | null;
}

/** Newest first. A resumed run's job is as new as its last start. */
export function latestJobsOf(store: Store, project: string, spider: string, limit: number): JobInRun[] {
  const jobs = store.query
    .selectFrom('jobs')
    .innerJoin('runs', 'runs.id', 'jobs.run')
    .selectAll('jobs')
    .select(['runs.trial as isTrial', sql<0 | 1 | null>`runs.options ->> 'lists'`.as('isOfLists')])
    .where('jobs.project', '=', project)
    .where('jobs.spider', '=', spider);
  return store.all(
    jobs.orderBy(sql`coalesce(${sql.ref('jobs.startedAt')}, ${sql.ref('runs.startedAt')})`, 'desc').limit(limit),
  );
}
