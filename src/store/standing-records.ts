import { sql } from 'kysely';
import { type Judged, nextStanding, type PastResult, type Standing } from '../model/standing.js';
import { reusableQuery } from './reusable-query.js';
import type { Store } from './store.js';
import type { StandingRow } from './tables.js';

export type SpiderStanding = Standing & Pick<StandingRow, 'project' | 'spider' | 'leftByRun'>;
export type PlanningFacts = Omit<StandingRow, 'project' | 'recent' | 'detail' | 'brokenSince' | 'leftByRun'>;

const selectStanding = reusableQuery((query, { project, spider }: Pick<StandingRow, 'project' | 'spider'>) =>
  query.selectFrom('standings').selectAll().where('project', '=', project).where('spider', '=', spider),
);
const replaceStanding = reusableQuery((query, row: StandingRow) => query.replaceInto('standings').values(row));

function parsed(row: StandingRow): SpiderStanding {
  return { ...row, recent: JSON.parse(row.recent) as PastResult[] };
}

export function standingOf(store: Store, project: string, spider: string): SpiderStanding | undefined {
  const row = store.get(selectStanding(store, { project, spider }));
  return row && parsed(row);
}

export function standingsIn(store: Store, project: string): SpiderStanding[] {
  const query = store.query.selectFrom('standings').selectAll().where('project', '=', project).orderBy('spider');
  return store.all(query).map(parsed);
}

/** By spider: the little that planning a run needs. */
export function planningFactsIn(store: Store, project: string): Map<string, PlanningFacts> {
  const query = store.query
    .selectFrom('standings')
    .select(['spider', 'lastEndedAt', 'lastOkAt', 'lastSeconds', 'peakMemoryMb', 'failuresInRow'])
    .where('project', '=', project);
  return new Map(store.all(query).map((row) => [row.spider, row]));
}

export function advanceStanding(store: Store, project: string, run: string, result: Judged, endedAt: number): void {
  const { spider } = result;
  const standing = nextStanding(standingOf(store, project, spider), run, result, endedAt);
  const row = { project, spider, ...standing, recent: JSON.stringify(standing.recent), leftByRun: null };
  store.run(replaceStanding(store, row));
}

/** Counts the crawl that this run had held as a success, unless the spider has been judged again since. */
export function acceptIntoStanding(store: Store, project: string, spider: string, run: string): boolean {
  const [latest, ...earlier] = standingOf(store, project, spider)?.recent ?? [];
  if (latest?.reason !== 'held' || latest.run !== run) return false;
  const recent = JSON.stringify([{ ...latest, reason: null }, ...earlier]);
  const healthy = { recent, lastOkAt: latest.endedAt, failuresInRow: 0, brokenSince: null, detail: null };
  store.run(
    store.query.updateTable('standings').set(healthy).where('project', '=', project).where('spider', '=', spider),
  );
  return true;
}

export function deleteStanding(store: Store, project: string, spider: string): void {
  store.run(store.query.deleteFrom('standings').where('project', '=', project).where('spider', '=', spider));
}

/** Notes on each spider that this run left it unfinished, unless another run has judged it since. */
export function noteLeftBehind(store: Store, run: string, startedAt: number): void {
  const left = store.query
    .selectFrom('jobs')
    .select(['project', 'spider', sql.lit('[]').as('recent'), sql.lit(0).as('failuresInRow'), 'run'])
    .where('run', '=', run)
    .where('outcome', 'in', ['interrupted', 'not-started']);
  store.run(
    store.query
      .insertInto('standings')
      .columns(['project', 'spider', 'recent', 'failuresInRow', 'leftByRun'])
      .expression(left)
      .onConflict((conflict) =>
        conflict
          .columns(['project', 'spider'])
          .doUpdateSet({ leftByRun: run })
          .where((eb) => eb.or([eb('lastEndedAt', 'is', null), eb('lastEndedAt', '<', startedAt)])),
      ),
  );
}
