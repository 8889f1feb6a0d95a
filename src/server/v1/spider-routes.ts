import * as z from 'zod';
import { analyzeItems } from '../../app/inspect/analyze.js';
import { parseCrawlChoice } from '../../app/inspect/crawl-choice.js';
import { inspectUrl } from '../../app/inspect/inspect-url.js';
import { testUrl } from '../../app/inspect/test-url.js';
import { viewInChild } from '../../app/inspect/view-in-child.js';
import { crawlSpeed, spiderDetail, storedDefinition } from '../../app/report/spider-detail.js';
import type { CrawlQuery } from '../../model/crawl-views.js';
import * as replies from '../../model/crawl-views.js';
import { spiderDetail as spiderReply } from '../../model/fleet-views.js';
import { itemAnalysis } from '../../model/item-analysis.js';
import { crawlSpeed as speed } from '../../model/run-views.js';
import { urlTest } from '../../model/url-test.js';
import { maskSecrets } from '../../spiders/mask-secrets.js';
import type { SpiderName } from '../../text/names.js';
import { censored } from '../secret-censor.js';
import { type Api, count } from './typed-routes.js';

const SPIDER = '/projects/:project/spiders/:spider';
const DEFAULT_URLS = 100;

function crawlOf(name: SpiderName, { crawl = 'latest' }: { readonly crawl?: string }): CrawlQuery {
  return { ...name, crawl: parseCrawlChoice(crawl) };
}

export function registerSpiderRoutes(api: Api): void {
  const { route, views, workspace, store, allowPrivate } = api;
  const crawl = z.string().max(20).describe("latest (the default), published, trial or a crawl's number").optional();
  const url = z.string().min(1).max(8192).describe("A URL, or a path on the spider's site");
  const censor = (answer: object, { params }: { params: SpiderName }): Promise<object> => censored(api, params, answer);
  const view = { shared: true, censor, query: z.strictObject({ crawl }) };

  route(`GET ${SPIDER}`, {
    summary: 'Show a spider: its state, its definition without secrets, and its latest jobs',
    reply: spiderReply,
    censor,
    answer: async ({ params }) => spiderDetail(workspace, store, await views.fleet(), params),
  });
  route(`GET ${SPIDER}/stats`, {
    ...view,
    summary: "Show a crawl's totals, and the spider's earlier crawls",
    reply: replies.spiderStats,
    answer: ({ params, query, signal }) => viewInChild('stats', workspace, store, crawlOf(params, query), signal),
  });
  route(`GET ${SPIDER}/activity`, {
    ...view,
    summary: 'Show a crawl over time, its latest URLs and errors, and its speed',
    reply: replies.crawlActivity.extend({ speed }),
    async answer({ params, query, signal }) {
      const activity = await viewInChild('activity', workspace, store, crawlOf(params, query), signal);
      return { ...activity, speed: crawlSpeed(store, params, await storedDefinition(workspace, store, params)) };
    },
  });
  route(`GET ${SPIDER}/urls`, {
    ...view,
    summary: "List a crawl's URLs",
    query: z.strictObject({
      crawl,
      status: z.string().max(500).describe('Comma-separated: results, errors, status codes, or 4xx').optional(),
      match: z.string().max(2000).describe('Text in the URL or the reason').optional(),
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
  route(`GET ${SPIDER}/analysis`, {
    ...view,
    summary: "Profile the fields of a crawl's items",
    reply: itemAnalysis,
    answer: ({ params, query }) => analyzeItems(workspace, store, crawlOf(params, query)),
  });
  route(`POST ${SPIDER}/test`, {
    summary: 'Fetch and read one page as a crawl would, and store nothing',
    body: z.strictObject({ url: url.optional(), callback: z.string().max(200).optional() }),
    reply: urlTest,
    censor,
    async answer({ params, body, signal }) {
      const request = { ...params, ...body, refusePrivate: !allowPrivate, signal };
      const { response, ...test } = await testUrl(workspace, store, request);
      return { ...test, response: response && { ...response, headers: maskSecrets(response.headers) } };
    },
  });
}
