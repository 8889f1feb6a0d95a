import type { Steering } from '../model/runs.js';
import type { Store } from './store.js';

export function postSteering(store: Store, run: string, request: Steering): void {
  store.run(store.query.insertInto('steering').values({ run, request: JSON.stringify(request) }));
}

export function hasSteering(store: Store, run: string): boolean {
  return store.get(store.query.selectFrom('steering').select('id').where('run', '=', run).limit(1)) !== undefined;
}

/** Looks before it takes the write lock, because nearly always there is nothing. */
export function takeSteering(store: Store, run: string): Steering[] {
  if (!hasSteering(store, run)) return [];
  return store
    .all(store.query.deleteFrom('steering').where('run', '=', run).returningAll())
    .sort((a, b) => a.id - b.id)
    .map((row) => JSON.parse(row.request) as Steering);
}

/** Takes nothing, so that other requests wait for a supervisor. */
export function isCancelAsked(store: Store, run: string): boolean {
  return store
    .all(store.query.selectFrom('steering').select('request').where('run', '=', run))
    .map((row) => JSON.parse(row.request) as Steering)
    .some(({ action, spider }) => action === 'cancel' && spider === null);
}
