import * as z from 'zod';
import { inspectUrl } from '../../app/inspect/inspect-url.js';
import { viewInChild } from '../../app/inspect/view-in-child.js';
import { crawlSpeed, storedDefinition } from '../../app/report/spider-detail.js';
import * as replies from '../../model/crawl-views.js';
import { type CrawlSpeed, crawlSpeed as speed } from '../../model/run-views.js';
import type { SpiderName } from '../../text/names.js';
import { crawl, crawlOf, crawlViewOf, SPIDER, url } from './spider-requests.js';
import { type Api, count } from './typed-routes.js';

const DEFAULT_URLS = 100;

export function registerCrawlRoutes(api: Api): void {
  const { route, workspace, store } = api;
  const view = crawlViewOf(api);
  const speedOf = async (name: SpiderName): Promise<CrawlSpeed> =>
    crawlSpeed(store, name, await storedDefinition(workspace, store, name));

  route(`GET ${SPIDER}/progress`, {
    ...view,
    summary: "Count a crawl's URLs and items. It costs little, so it is the route to poll",
    reply: replies.crawlProgress.extend({ speed }),
    async answer({ params, query, signal }) {
      const progress = await viewInChild('progress', workspace, store, crawlOf(params, query), signal);
      return { ...progress, speed: await speedOf(params) };
    },
  });
  route(`GET ${SPIDER}/activity`, {
    ...view,
    summary: 'Show a crawl over time, its latest URLs and errors, and its speed',
    reply: replies.crawlActivity.extend({ speed }),
    async answer({ params, query, signal }) {
      const activity = await viewInChild('activity', workspace, store, crawlOf(params, query), signal);
      return { ...activity, speed: await speedOf(params) };
    },
  });
  route(`GET ${SPIDER}/urls`, {
    ...view,
    summary: "List a crawl's URLs",
    query: z.strictObject({
      crawl,
      status: z
        .string()
        .max(500)
        .describe('Comma-separated: results, errors, retried, status codes, or 4xx')
        .optional(),
      match: z.string().max(2000).describe('Words in the URL or the reason, in any order').optional(),
      limit: count(1, 1000, `${DEFAULT_URLS} by default`),
      offset: count(0, 1e9, 'URLs to pass over'),
    }),
    reply: replies.urlList,
    answer({ params, query: { crawl, status, match, limit = DEFAULT_URLS, offset }, signal }) {
      const filter = { status: status ? status.split(',') : undefined, match, limit, offset };
      return viewInChild('urls', workspace, store, { ...crawlOf(params, { crawl }), ...filter }, signal);
    },
  });
  route(`GET ${SPIDER}/inspect`, {
    ...view,
    // Whoever looks a URL up again wants to know what has changed.
    shared: false,
    summary: 'Say what became of a URL, or why the crawl never had it',
    query: z.strictObject({ crawl, url }),
    reply: replies.urlInspection,
    answer: ({ params, query }) => inspectUrl(workspace, store, { ...crawlOf(params, query), url: query.url }),
  });
  route(`GET ${SPIDER}/paths`, {
    ...view,
    summary: "Count a crawl's URLs by folder",
    query: z.strictObject({
      crawl,
      prefix: z.string().max(8192).describe('A URL or a path to start from').optional(),
      depth: count(1, 5, 'Levels of folders; 2 by default'),
      limit: count(1, 200, 'Folders to show of each; 10 by default'),
    }),
    reply: replies.pathTree,
    answer: ({ params, query: { crawl, ...shape }, signal }) =>
      viewInChild('paths', workspace, store, { ...shape, ...crawlOf(params, { crawl }) }, signal),
  });
}
