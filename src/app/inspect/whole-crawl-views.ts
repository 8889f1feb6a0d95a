import type { UrlFilter } from '../../model/crawl-views.js';
import type { Workspace } from '../../model/workspace.js';
import { crawlActivity, crawlPaths, crawlProgress, type PathQuery, urlList, urlOverview } from './crawl-urls.js';
import { recordedLosses } from './holds/recorded-losses.js';
import { spiderStats } from './stats.js';

/** The views that read the row of every page. */
export const WHOLE_CRAWL_VIEWS = {
  activity: crawlActivity,
  lost: recordedLosses,
  paths: crawlPaths,
  progress: crawlProgress,
  stats: spiderStats,
  totals: urlOverview,
  urls: urlList,
};

export type ViewQuery = PathQuery & UrlFilter;
export type ViewName = keyof typeof WHOLE_CRAWL_VIEWS;
export type ViewOf<Name extends ViewName> = Awaited<ReturnType<(typeof WHOLE_CRAWL_VIEWS)[Name]>>;

export interface ViewOrder {
  readonly view: ViewName;
  readonly workspace: Workspace;
  readonly query: ViewQuery;
}
