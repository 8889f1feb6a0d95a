import type { Store } from './store.js';
import type { ClaimRow } from './tables.js';

/** There are only ever as many as there are running jobs and waiting retries. */
export function claimsOfOthers(store: Store, supervisor: string): ClaimRow[] {
  return store.all(store.query.selectFrom('claims').selectAll().where('supervisor', '!=', supervisor));
}

export function claimOn(store: Store, project: string, spider: string): ClaimRow | undefined {
  return store.get(
    store.query.selectFrom('claims').selectAll().where('project', '=', project).where('spider', '=', spider),
  );
}

export function putClaim(store: Store, claim: ClaimRow): void {
  store.run(store.query.replaceInto('claims').values(claim));
}

export function releaseClaim(store: Store, supervisor: string, project: string, spider: string): void {
  store.run(
    store.query
      .deleteFrom('claims')
      .where('project', '=', project)
      .where('spider', '=', spider)
      .where('supervisor', '=', supervisor),
  );
}

export function releaseAllClaims(store: Store, supervisor: string): void {
  store.run(store.query.deleteFrom('claims').where('supervisor', '=', supervisor));
}
