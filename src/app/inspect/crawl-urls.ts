// Views of all the URLs of one crawl.

import type { Dataset } from '../../dataset/open-dataset.js';
import { pathTree } from '../../dataset/queries/path-tree.js';
import { timelineOf } from '../../dataset/queries/timeline.js';
import { latestRetried, latestUrls, listUrls } from '../../dataset/queries/url-lists.js';
import { firstUrl } from '../../dataset/queries/url-story.js';
import { urlProgress, urlTotals } from '../../dataset/queries/url-totals.js';
import { canonicalUrl } from '../../extract/canonical-url.js';
import type {
  CrawlActivity,
  CrawlProgress,
  CrawlQuery,
  CrawlSummary,
  CrawlView,
  PathTree,
  UrlFilter,
  UrlList,
  UrlOverview,
} from '../../model/crawl-views.js';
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

/** A view that says when it was read, since a server gives one answer to many requests. */
async function datedView<Figures>(
  workspace: Workspace,
  store: Store,
  query: CrawlQuery,
  read: (dataset: Dataset, crawl: number, summary: CrawlSummary) => Figures,
): Promise<CrawlView & { readonly readAt: string } & Figures> {
  const { found } = await findCrawl(workspace, store, query);
  const readAt = new Date().toISOString();
  return { ...found.view, readAt, ...readPages(found, (dataset, crawl) => read(dataset, crawl, found.view.crawl)) };
}

export function urlList(workspace: Workspace, store: Store, query: CrawlQuery & UrlFilter): Promise<UrlList> {
  return datedView(workspace, store, query, (dataset, crawl) => listUrls(dataset, crawl, query));
}

export function crawlPaths(workspace: Workspace, store: Store, query: PathQuery): Promise<PathTree> {
  const { prefix: typed, depth = 2, limit: width = 10 } = query;
  return datedView(workspace, store, query, (dataset, crawl) => {
    // Without a prefix, the sites are a level of their own.
    if (!typed) return { root: pathTree(dataset, crawl, { prefix: '', depth: depth + 1, width }) };
    const url = canonicalUrl(typedUrl(typed, firstUrl(dataset, crawl)));
    const prefix = /^[^?]*\?$/.test(typed.trim()) ? `${url}?` : url.replace(/\/?(?:\?.*)?$/, '/');
    return { root: pathTree(dataset, crawl, { prefix, depth, width }) };
  });
}

export function crawlProgress(workspace: Workspace, store: Store, query: CrawlQuery): Promise<CrawlProgress> {
  return datedView(workspace, store, query, urlProgress);
}

/** It reads every page's row several times, so a caller that polls should share one answer among its viewers. */
export function crawlActivity(workspace: Workspace, store: Store, query: CrawlQuery): Promise<CrawlActivity> {
  return datedView(workspace, store, query, (dataset, crawl, { startedAt, updatedAt }) => {
    const latest = latestUrls(dataset, crawl, 'fetched', LATEST_URLS);
    const end = Math.max(Date.parse(updatedAt), Date.parse(latest[0]?.fetchedAt ?? updatedAt));
    return {
      totals: urlTotals(dataset, crawl),
      progress: urlProgress(dataset, crawl).progress,
      ...timelineOf(dataset, crawl, Date.parse(startedAt), end),
      latestUrls: latest,
      latestErrors: latestUrls(dataset, crawl, 'errors', LATEST_URLS),
      latestRetried: latestRetried(dataset, crawl, LATEST_URLS),
    };
  });
}
