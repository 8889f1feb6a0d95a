// The queue of starts. Each is a live run from the moment it is asked for, and has no supervisor until it begins.
import { type Insertable, type Selectable, type SelectQueryBuilder, sql } from 'kysely';
import { reusableQuery } from './reusable-query.js';
import type { Store } from './store.js';
import type { RunRow, StartRow, Tables } from './tables.js';

export const NO_SUPERVISOR = '';

export type StartRecord = Selectable<StartRow> & Pick<RunRow, 'slots'>;

export interface TakenStart extends Pick<StartRow, 'run' | 'takenBy' | 'local'>, Pick<RunRow, 'startedAt'> {
  readonly supervisor: string;
}

const selectAny = reusableQuery((query, _: Record<string, never>) => query.selectFrom('starts').select('id').limit(1));

function startsWithRuns(store: Store): SelectQueryBuilder<Tables, 'starts' | 'runs', object> {
  return store.query.selectFrom('starts').innerJoin('runs', 'runs.id', 'starts.run');
}

export function isInQueue(run: Pick<RunRow, 'status' | 'supervisor'> | undefined): boolean {
  return run?.status === 'running' && run.supervisor === NO_SUPERVISOR;
}

export function addStart(store: Store, start: Insertable<StartRow>): void {
  store.run(store.query.insertInto('starts').values(start));
}

/** Cheap enough to ask before every job. */
export function hasStarts(store: Store): boolean {
  return store.get(selectAny(store, {})) !== undefined;
}

export function countQueuedRuns(store: Store): number {
  const query = startsWithRuns(store).where('supervisor', '=', NO_SUPERVISOR);
  return store.get(query.select((eb) => eb.fn.countAll<number>().as('count')))?.count ?? 0;
}

export function countQueuedJobs(store: Store): number {
  const runs = startsWithRuns(store).select('run').where('supervisor', '=', NO_SUPERVISOR);
  const jobs = store.query.selectFrom('jobs').where('run', 'in', runs).where('state', '!=', 'done');
  return store.get(jobs.select((eb) => eb.fn.countAll<number>().as('count')))?.count ?? 0;
}

/** The oldest start that lacks nothing but a slot: it is not paused, and has a spider that it need not wait for. */
export function nextStart(store: Store): StartRecord | undefined {
  const { query } = store;
  const live = query.selectFrom('runs').select('id').where('status', '=', 'running');
  const taken = query.selectFrom('starts').select('run').where('takenBy', 'is not', null);
  const claimed = query.selectFrom('claims').select(['project', 'spider']).where('run', 'in', live);
  const promised = query.selectFrom('jobs').select(['project', 'spider']).where('run', 'in', taken);
  const busy = claimed.union(promised.where('state', '!=', 'done'));
  const unfinished = query
    .selectFrom('jobs')
    .select(['project', 'spider'])
    .where('run', 'in', live.where('trial', '=', 0))
    .where('state', '!=', 'done');
  // Begun too early, it would keep its place in the budget from the very spider that it waits for. One result since
  // the request is enough, or a spider that is asked for again and again would starve it.
  const isItsTurn = sql<boolean>`(starts.after IS NULL OR NOT EXISTS (
    SELECT 1 FROM json_each(starts.after, '$."' || jobs.spider || '"')
    WHERE (jobs.project, value) IN ${unfinished} AND NOT EXISTS (
      SELECT 1 FROM standings WHERE project = jobs.project AND spider = value AND lastEndedAt > starts.askedAt)))`;
  return store.get(
    startsWithRuns(store)
      .selectAll('starts')
      .select('slots')
      .where('supervisor', '=', NO_SUPERVISOR)
      .where('takenBy', 'is', null)
      .where('paused', '=', 0)
      .where(({ exists, not, or, selectFrom }) =>
        or([
          // A resume that has only hooks to run.
          not(
            exists(
              selectFrom('jobs').select('spider').whereRef('jobs.run', '=', 'starts.run').where('state', '!=', 'done'),
            ),
          ),
          exists(
            selectFrom('jobs')
              .select('spider')
              .whereRef('jobs.run', '=', 'starts.run')
              .where('state', '=', 'queued')
              .where(isItsTurn)
              .where((eb) =>
                eb.or([
                  eb('starts.ownCrawl', '=', 0),
                  eb(eb.refTuple('jobs.project', 'jobs.spider'), 'not in', busy.$asTuple('project', 'spider')),
                ]),
              ),
          ),
        ]),
      )
      .orderBy('starts.id')
      .limit(1),
  );
}

/** Those whose deadline has come while they waited. */
export function lateStarts(store: Store, now: number): { run: string; until: number }[] {
  const waiting = store.query.selectFrom('starts').select(['run', 'until']).where('takenBy', 'is', null);
  return store.all(waiting.where('until', '<=', now).$narrowType<{ until: number }>());
}

/** Those that are beginning or have begun, until their runs end. */
export function takenStarts(store: Store): TakenStart[] {
  const query = startsWithRuns(store).select(['run', 'takenBy', 'local', 'startedAt', 'supervisor']);
  return store.all(query.where('takenBy', 'is not', null));
}

/** The project's starts that wait for other spiders, each with its `after` as JSON. */
export function startsWithAfter(store: Store, project: string): { run: string; after: string }[] {
  const own = startsWithRuns(store).select(['run', 'after']).where('project', '=', project);
  return store.all(own.where('after', 'is not', null).$narrowType<{ after: string }>());
}

export function setAfter(store: Store, run: string, after: string): void {
  store.run(store.query.updateTable('starts').set({ after }).where('run', '=', run));
}

export function setTaker(store: Store, run: string, takenBy: string | null): void {
  store.run(store.query.updateTable('starts').set({ takenBy }).where('run', '=', run));
}

export function setSlotsOfQueued(store: Store, project: string, slots: number): void {
  const queued = store.query.updateTable('runs').where('status', '=', 'running').where('project', '=', project);
  store.run(queued.set({ slots }).where('supervisor', '=', NO_SUPERVISOR).where('slots', '!=', slots));
}

/** The jobs that take up a slot of this machine. */
export function jobsInSlots(store: Store): { run: string; startedAt: number | null }[] {
  return store.all(
    store.query
      .selectFrom('claims')
      .innerJoin('jobs', (join) => join.onRef('jobs.run', '=', 'claims.run').onRef('jobs.spider', '=', 'claims.spider'))
      .select(['jobs.run', 'startedAt'])
      .where('holdsSlot', '=', 1)
      .where('state', '!=', 'done'),
  );
}
