import type { Selectable } from 'kysely';
import type { Store } from './store.js';
import type { MarkRow } from './tables.js';

export type Marks = Pick<Selectable<MarkRow>, 'paused' | 'dismissedHold'>;

export function marksOn(store: Store, project: string, spider: string): Marks {
  const query = store.query.selectFrom('marks').select(['paused', 'dismissedHold']);
  const marks = store.get(query.where('project', '=', project).where('spider', '=', spider));
  return marks ?? { paused: 0, dismissedHold: null };
}

export function putMarks(
  store: Store,
  project: string,
  spider: string,
  changes: Partial<Omit<Selectable<MarkRow>, 'project' | 'spider'>>,
): void {
  store.run(
    store.query
      .insertInto('marks')
      .values({ project, spider, ...changes })
      .onConflict((conflict) => conflict.columns(['project', 'spider']).doUpdateSet(changes)),
  );
}

/** Pausing a paused spider again keeps the time of the first pause. */
export function markPaused(store: Store, project: string, spider: string, isPaused: boolean): void {
  if (isPaused === (marksOn(store, project, spider).paused === 1)) return;
  putMarks(store, project, spider, isPaused ? { paused: 1, pausedAt: Date.now() } : { paused: 0, pausedAt: null });
}

/** By spider: since when it has been paused over the API, where that is known. */
export function pauseMarksIn(store: Store, project: string): Map<string, number | null> {
  const query = store.query.selectFrom('marks').select(['spider', 'pausedAt']).where('project', '=', project);
  return new Map(store.all(query.where('paused', '=', 1)).map(({ spider, pausedAt }) => [spider, pausedAt]));
}

export function pausedSpiders(store: Store, project: string): Set<string> {
  return new Set(pauseMarksIn(store, project).keys());
}

export function deleteMarks(store: Store, project: string, spider: string): void {
  store.run(store.query.deleteFrom('marks').where('project', '=', project).where('spider', '=', spider));
}
