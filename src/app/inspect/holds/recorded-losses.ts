import { gonePages } from '../../../dataset/changes.js';
import type { CrawlQuery, UrlFilter } from '../../../model/crawl-views.js';
import type { LostPage } from '../../../model/held-crawl.js';
import type { Workspace } from '../../../model/workspace.js';
import type { Store } from '../../../store/store.js';
import { findCrawl, readPages } from '../find-crawl.js';

export const DEFAULT_LOST_PAGES = 100;

/** From a built-in crawl's record of URLs. */
export async function recordedLosses(
  workspace: Workspace,
  store: Store,
  query: CrawlQuery & UrlFilter,
): Promise<LostPage[]> {
  const { found } = await findCrawl(workspace, store, query);
  const { offset = 0, limit = DEFAULT_LOST_PAGES } = query;
  return readPages(found, (dataset, crawl) => gonePages(dataset, crawl, offset, limit));
}
