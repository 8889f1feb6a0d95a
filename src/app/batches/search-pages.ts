import { findPages } from '../../dataset/pages/find-pages.js';
import type { PageFilter } from '../../dataset/pages/page-filter.js';
import type { PageStore } from '../../dataset/pages/page-store.js';
import { searchTerms } from '../../dataset/pages/search-terms.js';
import type { PageHit } from '../../model/page-views.js';
import type { Workspace } from '../../model/workspace.js';
import type { Store } from '../../store/store.js';
import { indexProject } from './index-published.js';
import { type PageScope, projectsInScope } from './page-scope.js';

export interface SearchRequest extends PageScope {
  readonly query: string;
  readonly limit: number;
  readonly any?: boolean | undefined;
  readonly tags?: readonly string[] | undefined;
  readonly includeGone?: boolean | undefined;
}

export function filterOf({ tags, spider, listedOnly, includeGone }: SearchRequest): PageFilter {
  return { tags, spider, listedOnly, includeGone };
}

/** Brings each page store of a scope up to date, and gives it to `read`. */
export async function readPageStores(
  workspace: Workspace,
  store: Store,
  scope: PageScope,
  read: (pages: PageStore, project: string) => void | Promise<void>,
): Promise<void> {
  for (const project of await projectsInScope(workspace, store, scope)) {
    await indexProject(workspace, store, project, scope, (pages) => read(pages, project));
  }
}

/** Of several projects' hits. */
export function bestHits(hits: readonly (readonly PageHit[])[], limit: number): PageHit[] {
  return hits
    .flat()
    .sort((a, b) => b.score - a.score)
    .slice(0, limit);
}

/** Listed pages and what spiders have published, the best first. */
export async function searchPages(workspace: Workspace, store: Store, request: SearchRequest): Promise<PageHit[]> {
  const { query, limit, any = false } = request;
  const search = { terms: searchTerms(query), any, limit, filter: filterOf(request) };
  const hits: PageHit[][] = [];
  await readPageStores(
    workspace,
    store,
    request,
    (pages, project) => void hits.push(findPages(pages, project, search)),
  );
  return bestHits(hits, limit);
}
