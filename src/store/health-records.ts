import { type Selectable, sql } from 'kysely';
import {
  acceptedHealth,
  type Judged,
  nextHealth,
  type PastResult,
  type SpiderHealth,
  secondsAfterCut,
  withWarnings,
} from '../model/spider-health.js';
import type { CheckName, Warning } from '../model/warnings.js';
import { reusableQuery } from './reusable-query.js';
import type { Store } from './store.js';
import type { HealthRow } from './tables.js';

export type StoredHealth = SpiderHealth &
  Pick<HealthRow, 'project' | 'spider' | 'leftByRun' | 'leftDetail' | 'timesLeftOut'>;
export type PlanningFacts = Omit<
  HealthRow,
  'project' | 'recent' | 'detail' | 'brokenSince' | 'leftByRun' | 'leftDetail' | 'warnings' | 'degradedSince'
>;

const selectHealth = reusableQuery((query, { project, spider }: Pick<HealthRow, 'project' | 'spider'>) =>
  query.selectFrom('standings').selectAll().where('project', '=', project).where('spider', '=', spider),
);
const replaceHealth = reusableQuery((query, row: Selectable<HealthRow>) => query.replaceInto('standings').values(row));

function parsed(row: Selectable<HealthRow>): StoredHealth {
  return { ...row, recent: JSON.parse(row.recent) as PastResult[], warnings: JSON.parse(row.warnings) };
}

function putHealth(store: Store, health: StoredHealth): void {
  const { recent, warnings } = health;
  store.run(replaceHealth(store, { ...health, recent: JSON.stringify(recent), warnings: JSON.stringify(warnings) }));
}

export function spiderHealthOf(store: Store, project: string, spider: string): StoredHealth | undefined {
  const row = store.get(selectHealth(store, { project, spider }));
  return row && parsed(row);
}

export function spiderHealthIn(store: Store, project: string): StoredHealth[] {
  const query = store.query.selectFrom('standings').selectAll().where('project', '=', project).orderBy('spider');
  return store.all(query).map(parsed);
}

export function hasWarningsOf(store: Store, project: string, check: CheckName): boolean {
  const own = store.query.selectFrom('standings').select('spider').where('project', '=', project);
  return store.get(own.where('warnings', 'like', `%"check":"${check}"%`).limit(1)) !== undefined;
}

/** The spiders that have a warning of this check, each with all its warnings. */
export function spidersWarnedBy(
  store: Store,
  project: string,
  check: CheckName,
): { spider: string; warnings: Warning[] }[] {
  const own = store.query.selectFrom('standings').select(['spider', 'warnings']).where('project', '=', project);
  const rows = store.all(own.where('warnings', 'like', `%"check":"${check}"%`).orderBy('spider'));
  return rows.map(({ spider, warnings }) => ({ spider, warnings: JSON.parse(warnings) }));
}

/** By spider: the little that planning a run needs. */
export function planningFactsIn(store: Store, project: string): Map<string, PlanningFacts> {
  const query = store.query
    .selectFrom('standings')
    .select(['spider', 'lastEndedAt', 'lastOkAt', 'lastSeconds', 'peakMemoryMb', 'failuresInRow', 'timesLeftOut'])
    .where('project', '=', project);
  return new Map(store.all(query).map((row) => [row.spider, row]));
}

export function advanceHealth(store: Store, project: string, run: string, result: Judged, endedAt: number): void {
  const { spider } = result;
  const health = nextHealth(spiderHealthOf(store, project, spider), run, result, endedAt);
  putHealth(store, { project, spider, ...health, leftByRun: null, leftDetail: null, timesLeftOut: 0 });
}

/** Counts the crawl that this run had held as a success, unless the spider has been judged again since. */
export function acceptIntoHealth(store: Store, project: string, spider: string, run: string): boolean {
  const health = spiderHealthOf(store, project, spider);
  const latest = health?.recent[0];
  if (!health || latest?.reason !== 'held' || latest.run !== run) return false;
  acceptWarnings(store, health, []);
  return true;
}

export function acceptWarnings(store: Store, health: StoredHealth, standing: readonly Warning[]): void {
  putHealth(store, { ...health, ...acceptedHealth(health, standing) });
}

export function replaceWarnings(store: Store, health: StoredHealth, warnings: readonly Warning[]): void {
  putHealth(store, { ...health, ...withWarnings(health, warnings) });
}

/** Notes that a notification has covered this result, unless the spider has been judged again since. */
export function markTold(store: Store, project: string, spider: string, endedAt: number): void {
  const health = spiderHealthOf(store, project, spider);
  const [latest, ...earlier] = health?.recent ?? [];
  if (health && latest?.endedAt === endedAt)
    putHealth(store, { ...health, recent: [{ ...latest, untold: undefined }, ...earlier] });
}

export function deleteHealth(store: Store, project: string, spider: string): void {
  store.run(store.query.deleteFrom('standings').where('project', '=', project).where('spider', '=', spider));
}

/** Notes on each spider that this run left it unfinished, unless another run has judged it since. */
export function noteLeftBehind(store: Store, run: string, startedAt: number): void {
  // What a halt, a cancel or a failed upstream left out was not short of time, and keeps its place in the order.
  const lackedTime = sql<number>`reason IN ('deadline', 'outage', 'signal', 'crashed')`;
  const left = store.query
    .selectFrom('jobs')
    .select(['project', 'spider', sql.lit('[]').as('recent'), sql.lit(0).as('failuresInRow'), 'run'])
    .select([
      sql`iif(reason IN ('deadline', 'outage', 'upstream', 'cancelled'), detail, NULL)`.as('leftDetail'),
      lackedTime.as('timesLeftOut'),
    ])
    .where('run', '=', run)
    .where((eb) => eb.or([eb('outcome', 'in', ['interrupted', 'not-started']), eb('reason', '=', 'upstream')]));
  store.run(
    store.query
      .insertInto('standings')
      .columns(['project', 'spider', 'recent', 'failuresInRow', 'leftByRun', 'leftDetail', 'timesLeftOut'])
      .expression(left)
      .onConflict((conflict) =>
        conflict
          .columns(['project', 'spider'])
          .doUpdateSet({
            leftByRun: run,
            leftDetail: sql`excluded.leftDetail`,
            timesLeftOut: sql`max(excluded.timesLeftOut, timesLeftOut + excluded.timesLeftOut * (leftByRun IS NOT ${run}))`,
          })
          .where((eb) => eb.or([eb('lastEndedAt', 'is', null), eb('lastEndedAt', '<', startedAt)])),
      ),
  );
}

export function noteFailedStart(store: Store, project: string, spider: string, leftDetail: string): void {
  store.run(
    store.query
      .insertInto('standings')
      .values({ project, spider, recent: '[]', failuresInRow: 0, timesLeftOut: 0, leftDetail })
      .onConflict((conflict) => conflict.columns(['project', 'spider']).doUpdateSet({ leftByRun: null, leftDetail })),
  );
}

/** A job that the deadline stopped has shown that it takes longer than it ran. */
export function noteCutShort(store: Store, project: string, spider: string, seconds: number): void {
  const before = spiderHealthOf(store, project, spider);
  const lastSeconds = secondsAfterCut(before?.lastSeconds ?? null, seconds);
  if (lastSeconds === null) return;
  store.run(
    store.query
      .insertInto('standings')
      .values({ project, spider, recent: '[]', failuresInRow: 0, timesLeftOut: 0, lastSeconds })
      .onConflict((conflict) => conflict.columns(['project', 'spider']).doUpdateSet({ lastSeconds })),
  );
}
