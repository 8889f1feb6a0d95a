import { reusableQuery } from './reusable-query.js';
import type { Store } from './store.js';
import type { ClaimRow } from './tables.js';

/** The `run` of a claim that an operator's command holds for a moment, such as `accept`. */
export const NO_RUN = '';

const selectOthers = reusableQuery((query, { supervisor }: Pick<ClaimRow, 'supervisor'>) =>
  query
    .selectFrom('claims')
    .select(({ fn }) => ['supervisor', fn.sum<number>('holdsSlot').as('slots')])
    .where('supervisor', '!=', supervisor)
    .groupBy('supervisor'),
);
const selectClaim = reusableQuery((query, { project, spider }: Pick<ClaimRow, 'project' | 'spider'>) =>
  query.selectFrom('claims').selectAll().where('project', '=', project).where('spider', '=', spider),
);
const replaceClaim = reusableQuery((query, claim: ClaimRow) => query.replaceInto('claims').values(claim));
const deleteClaim = reusableQuery(
  (query, { project, spider, supervisor }: Pick<ClaimRow, 'project' | 'spider' | 'supervisor'>) =>
    query
      .deleteFrom('claims')
      .where('project', '=', project)
      .where('spider', '=', spider)
      .where('supervisor', '=', supervisor),
);

/** Each other supervisor that has claims, with the number of its jobs that run on this machine. */
export function slotsOfOthers(store: Store, supervisor: string): { supervisor: string; slots: number }[] {
  return store.all(selectOthers(store, { supervisor }));
}

export function claimOn(store: Store, project: string, spider: string): ClaimRow | undefined {
  return store.get(selectClaim(store, { project, spider }));
}

export function putClaim(store: Store, claim: ClaimRow): void {
  store.run(replaceClaim(store, claim));
}

export function releaseClaim(store: Store, supervisor: string, project: string, spider: string): void {
  store.run(deleteClaim(store, { project, spider, supervisor }));
}

export function releaseAllClaims(store: Store, supervisor: string): void {
  store.run(store.query.deleteFrom('claims').where('supervisor', '=', supervisor));
}
