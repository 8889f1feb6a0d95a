import { reusableQuery } from './reusable-query.js';
import type { Store } from './store.js';
import type { ClaimRow } from './tables.js';

const selectOthers = reusableQuery((query, { supervisor }: Pick<ClaimRow, 'supervisor'>) =>
  query.selectFrom('claims').selectAll().where('supervisor', '!=', supervisor),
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

/** There are only ever as many as there are running jobs and waiting retries. */
export function claimsOfOthers(store: Store, supervisor: string): ClaimRow[] {
  return store.all(selectOthers(store, { supervisor }));
}

export function claimOn(store: Store, project: string, spider: string): ClaimRow | undefined {
  return store.get(
    store.query.selectFrom('claims').selectAll().where('project', '=', project).where('spider', '=', spider),
  );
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
