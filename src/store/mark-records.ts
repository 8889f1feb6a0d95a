import type { Selectable } from 'kysely';
import type { Store } from './store.js';
import type { MarkRow } from './tables.js';

export type Marks = Pick<Selectable<MarkRow>, 'paused' | 'dismissedHold'>;

export function marksOn(store: Store, project: string, spider: string): Marks {
  const query = store.query.selectFrom('marks').select(['paused', 'dismissedHold']);
  const marks = store.get(query.where('project', '=', project).where('spider', '=', spider));
  return marks ?? { paused: 0, dismissedHold: null };
}

export function putMarks(store: Store, project: string, spider: string, changes: Partial<Marks>): void {
  store.run(
    store.query
      .insertInto('marks')
      .values({ project, spider, ...changes })
      .onConflict((conflict) => conflict.columns(['project', 'spider']).doUpdateSet(changes)),
  );
}

export function pausedSpiders(store: Store, project: string): Set<string> {
  const query = store.query.selectFrom('marks').select('spider').where('project', '=', project).where('paused', '=', 1);
  return new Set(store.all(query).map(({ spider }) => spider));
}

export function deleteMarks(store: Store, project: string, spider: string): void {
  store.run(store.query.deleteFrom('marks').where('project', '=', project).where('spider', '=', spider));
}
