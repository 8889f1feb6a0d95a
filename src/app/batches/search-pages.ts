import { findPages } from '../../dataset/pages/find-pages.js';
import { type PageStore, withPageStore } from '../../dataset/pages/page-store.js';
import { searchTerms } from '../../dataset/pages/search-terms.js';
import { pageStoreFile } from '../../model/page-lists.js';
import type { PageHit } from '../../model/page-views.js';
import type { Workspace } from '../../model/workspace.js';
import type { Store } from '../../store/store.js';
import { indexProject } from './index-published.js';
import { projectsWithPages } from './page-projects.js';
import { type PageScope, projectsInScope } from './page-scope.js';

export interface SearchRequest extends PageScope {
  readonly query: string;
  readonly limit: number;
  readonly any?: boolean | undefined;
  readonly tags?: readonly string[] | undefined;
  readonly includeGone?: boolean | undefined;
}

/** Listed pages and what spiders have published, the best first. */
export async function searchPages(workspace: Workspace, store: Store, request: SearchRequest): Promise<PageHit[]> {
  const { query, limit, any = false, tags, spider, listedOnly, includeGone } = request;
  const search = { terms: searchTerms(query), any, limit, filter: { tags, spider, listedOnly, includeGone } };
  const hits: PageHit[][] = [];
  for (const project of await projectsInScope(workspace, store, request)) {
    const find = (pages: PageStore): void => void hits.push(findPages(pages, project, search));
    if (!listedOnly) await indexProject(workspace, store, project, request, find);
    else if (projectsWithPages(workspace, project).length > 0)
      withPageStore(pageStoreFile(workspace, project), 'read', find);
  }
  return hits
    .flat()
    .sort((a, b) => b.score - a.score)
    .slice(0, limit);
}
