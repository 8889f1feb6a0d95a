import { type Kysely, type SelectQueryBuilder, sql } from 'kysely';
import type { SpiderName } from '../text/names.js';
import type { JobRecord } from './job-records.js';
import { reusableQuery } from './reusable-query.js';
import { NO_SUPERVISOR } from './start-records.js';
import type { Store } from './store.js';
import type { Tables } from './tables.js';

export type LiveJob = Pick<JobRecord, 'run' | 'project' | 'spider' | 'state' | 'pages' | 'items'>;

/** The unfinished jobs of every live run, or one spider's. A spider that two runs want has its started job last. */
export function liveJobs(store: Store, of?: SpiderName): LiveJob[] {
  let runs = store.query.selectFrom('runs').select('id').where('status', '=', 'running');
  let jobs = store.query.selectFrom('jobs').select(['run', 'project', 'spider', 'state', 'pages', 'items']);
  if (of) {
    runs = runs.where('project', '=', of.project);
    jobs = jobs.where('spider', '=', of.spider);
  }
  return store.all(jobs.where('run', 'in', runs).where('state', '!=', 'done').orderBy('startedAt'));
}

function jobsUnderWay(query: Kysely<Tables>, project: string): SelectQueryBuilder<Tables, 'jobs', object> {
  const runs = query.selectFrom('runs').select('id').where('project', '=', project);
  const live = runs.where('status', '=', 'running').where('trial', '=', 0);
  return query.selectFrom('jobs').where('run', 'in', live).where('state', '!=', 'done');
}

const selectLiveJobsOf = reusableQuery((query, { project, spider }: SpiderName) =>
  jobsUnderWay(query, project).selectAll().where('spider', '=', spider),
);

/** A spider's unfinished jobs in live runs other than trials. */
export function liveJobsOf(store: Store, project: string, spider: string): JobRecord[] {
  return store.all(selectLiveJobsOf(store, { project, spider }));
}

/** The run, other than a trial, in which a spider last came to an end of its own, if that was after this moment. */
export function runThatEndedSince(store: Store, { project, spider }: SpiderName, since: number): string | undefined {
  const endedAt = sql<number>`coalesce(jobs.startedAt + 1000 * jobs.seconds, runs.endedAt, runs.startedAt)`;
  const jobs = store.query.selectFrom('runs').innerJoin('jobs', 'jobs.run', 'runs.id').select('run');
  return store.get(
    jobs
      .where('runs.project', '=', project)
      .where('spider', '=', spider)
      .where('trial', '=', 0)
      .where('state', '=', 'done')
      .where(sql<boolean>`(outcome != 'skipped' OR reason = 'upstream')`)
      .where(endedAt, '>=', since)
      .orderBy(endedAt, 'desc')
      .limit(1),
  )?.run;
}

/** The spiders that a live run, other than a trial, is running or has yet to start. A run in the queue may never begin. */
export function spidersUnderWay(store: Store, project: string, exceptRun = ''): Set<string> {
  const queued = store.query
    .selectFrom('runs')
    .select('id')
    .where('status', '=', 'running')
    .where('supervisor', '=', NO_SUPERVISOR);
  const jobs = jobsUnderWay(store.query, project)
    .select('spider')
    .where('run', 'not in', queued)
    .where('run', '!=', exceptRun);
  return new Set(store.all(jobs).map(({ spider }) => spider));
}

/** The jobs that a pause keeps waiting in live runs, trials aside. */
export function pausedJobsIn(store: Store, project: string): Pick<JobRecord, 'spider' | 'run' | 'pausedAt'>[] {
  return store.all(
    jobsUnderWay(store.query, project).select(['spider', 'run', 'pausedAt']).where('pausedAt', 'is not', null),
  );
}
