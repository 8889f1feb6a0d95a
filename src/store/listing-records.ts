import type { Store } from './store.js';

/** What `scrapy list` last gave for a project. */
export interface Listing {
  /** Of the last listing that worked. */
  readonly names: readonly string[];
  readonly listedAt: number;
  /** Why the latest one failed. */
  readonly fault: string | null;
}

export function listingOf(store: Store, project: string): Listing | undefined {
  const row = store.get(store.query.selectFrom('listings').selectAll().where('project', '=', project));
  return row && { names: JSON.parse(row.names), listedAt: row.listedAt, fault: row.fault };
}

export function saveListing(store: Store, project: string, { names, listedAt, fault }: Listing): void {
  store.run(store.query.replaceInto('listings').values({ project, names: JSON.stringify(names), listedAt, fault }));
}

export function deleteListing(store: Store, project: string): void {
  store.run(store.query.deleteFrom('listings').where('project', '=', project));
}

export function projectsWithListings(store: Store): string[] {
  return store.all(store.query.selectFrom('listings').select('project')).map((row) => row.project);
}
