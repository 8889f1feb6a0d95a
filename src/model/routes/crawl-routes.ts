import type {
  CrawlActivity,
  CrawlProgress,
  ItemFilter,
  ItemList,
  PathTree,
  UrlInspection,
  UrlList,
} from '../crawl-views.js';
import type { ExportFormat } from '../export-formats.js';
import type { CrawlSpeed } from '../run-views.js';

export interface LiveCrawlActivity extends CrawlActivity {
  readonly speed: CrawlSpeed;
}

export interface LiveCrawlProgress extends CrawlProgress {
  readonly speed: CrawlSpeed;
}

/** `crawl` is `latest` (the default), `published`, `trial` or a crawl's number. */
export interface OfCrawl {
  readonly crawl?: string;
}

export interface CrawlRoutes {
  'GET /projects/:project/spiders/:spider/progress': { query: OfCrawl; reply: LiveCrawlProgress };
  'GET /projects/:project/spiders/:spider/activity': { query: OfCrawl; reply: LiveCrawlActivity };
  /** `status` is a comma-separated list of results, `errors`, `retried`, status codes and classes such as `4xx`. */
  'GET /projects/:project/spiders/:spider/urls': {
    query: OfCrawl & {
      readonly status?: string;
      readonly match?: string;
      readonly limit?: number;
      readonly offset?: number;
    };
    reply: UrlList;
  };
  'GET /projects/:project/spiders/:spider/inspect': { query: OfCrawl & { readonly url: string }; reply: UrlInspection };
  'GET /projects/:project/spiders/:spider/paths': {
    query: OfCrawl & { readonly prefix?: string; readonly depth?: number; readonly limit?: number };
    reply: PathTree;
  };
  'GET /projects/:project/spiders/:spider/items': { query: OfCrawl & ItemFilter; reply: ItemList };
  /** `GET /download?ticket=…` then gives that export once, without the key. */
  'POST /projects/:project/spiders/:spider/export-ticket': {
    body: OfCrawl & { readonly format?: ExportFormat };
    reply: { readonly ticket: string };
  };
}
