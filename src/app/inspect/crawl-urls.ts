// Views of all the URLs of one crawl.

import { pathTree } from '../../dataset/queries/path-tree.js';
import { timelineOf } from '../../dataset/queries/timeline.js';
import { latestUrls, listUrls } from '../../dataset/queries/url-records.js';
import { firstUrl } from '../../dataset/queries/url-story.js';
import { urlTotals } from '../../dataset/queries/url-totals.js';
import { canonicalUrl } from '../../extract/canonical-url.js';
import type { CrawlActivity, CrawlQuery, PathTree, UrlFilter, UrlList, UrlOverview } from '../../model/crawl-views.js';
import type { Workspace } from '../../model/workspace.js';
import type { Store } from '../../store/store.js';
import { findCrawl, readPages } from './find-crawl.js';
import { typedUrl } from './typed-url.js';

const LATEST_URLS = 1000;

export interface PathQuery extends CrawlQuery {
  /** A URL or a path to start from. */
  readonly prefix?: string;
  /** Levels of folders, 2 by default. */
  readonly depth?: number;
  /** Folders to show of each, 10 by default. */
  readonly limit?: number;
}

export async function urlOverview(workspace: Workspace, store: Store, query: CrawlQuery): Promise<UrlOverview> {
  const { found } = await findCrawl(workspace, store, query);
  return { ...found.view, totals: readPages(found, urlTotals) };
}

export async function urlList(workspace: Workspace, store: Store, query: CrawlQuery & UrlFilter): Promise<UrlList> {
  const { found } = await findCrawl(workspace, store, query);
  return { ...found.view, ...readPages(found, (dataset, crawl) => listUrls(dataset, crawl, query)) };
}

export async function crawlPaths(workspace: Workspace, store: Store, query: PathQuery): Promise<PathTree> {
  const { found } = await findCrawl(workspace, store, query);
  const { prefix: typed, depth = 2, limit: width = 10 } = query;
  const root = readPages(found, (dataset, crawl) => {
    // Without a prefix, the sites are a level of their own.
    if (!typed) return pathTree(dataset, crawl, { prefix: '', depth: depth + 1, width });
    const prefix = canonicalUrl(typedUrl(typed, firstUrl(dataset, crawl))).replace(/\/?(?:\?.*)?$/, '/');
    return pathTree(dataset, crawl, { prefix, depth, width });
  });
  return { ...found.view, root };
}

/** It reads every page's row, so a caller that polls should share one answer among its viewers. */
export async function crawlActivity(workspace: Workspace, store: Store, query: CrawlQuery): Promise<CrawlActivity> {
  const { found } = await findCrawl(workspace, store, query);
  const { startedAt, updatedAt } = found.view.crawl;
  return readPages(found, (dataset, crawl) => {
    const totals = urlTotals(dataset, crawl);
    const { queued, done, redirected, skipped, ignored, failed, refused, junk, blank } = totals.results;
    const latest = latestUrls(dataset, crawl, 'fetched', LATEST_URLS);
    const end = Math.max(Date.parse(updatedAt), Date.parse(latest[0]?.fetchedAt ?? updatedAt));
    return {
      ...found.view,
      totals,
      progress: {
        queued,
        done: done + redirected,
        ignored: ignored + skipped,
        failed: failed + refused + junk + blank,
      },
      ...timelineOf(dataset, crawl, Date.parse(startedAt), end),
      latestUrls: latest,
      latestErrors: latestUrls(dataset, crawl, 'errors', LATEST_URLS),
    };
  });
}
