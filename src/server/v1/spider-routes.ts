import * as z from 'zod';
import { analyzeItems } from '../../app/inspect/analyze.js';
import { explainFindings } from '../../app/inspect/holds/explain-findings.js';
import { previewHeld } from '../../app/inspect/holds/held-preview.js';
import { listLostPages } from '../../app/inspect/holds/lost-pages.js';
import { DEFAULT_LOST_PAGES } from '../../app/inspect/holds/recorded-losses.js';
import { viewInChild } from '../../app/inspect/view-in-child.js';
import { acceptSpiders } from '../../app/operate/accept.js';
import { spiderDetail } from '../../app/report/spider-detail.js';
import * as replies from '../../model/crawl-views.js';
import { spiderFindings } from '../../model/finding-views.js';
import { heldPreview, lostPages } from '../../model/held-crawl.js';
import { itemAnalysis } from '../../model/item-analysis.js';
import { hookState, warningList } from '../../model/run-views.js';
import { spiderDetail as spiderReply } from '../../model/spider-detail.js';
import { listOf, number, text } from '../../model/view-parts.js';
import { secretFinder, withCensoredCauses } from '../secret-censor.js';
import { crawl, crawlOf, crawlViewOf, SPIDER, spiderCensor } from './spider-requests.js';
import { spiderNames } from './steering-routes.js';
import { type Api, count } from './typed-routes.js';

const HOOK_WAIT_MS = 10_000;

export function registerSpiderRoutes(api: Api): void {
  const { route, views, workspace, store } = api;
  const view = crawlViewOf(api);

  route(`GET ${SPIDER}`, {
    summary: 'Show a spider: its state, its definition without secrets, and its latest jobs',
    shared: true,
    reply: spiderReply,
    censor: spiderCensor(api),
    answer: async ({ params }) => spiderDetail(workspace, store, await views.fleet(), params),
  });
  route(`GET ${SPIDER}/findings`, {
    summary: 'Show what the checks found, each with its figure over the recent crawls, and a good and a bad item',
    reply: spiderFindings,
    censor: view.censor,
    answer: async ({ params }) =>
      explainFindings(workspace, store, params, await secretFinder(api)(params.project, params.spider)),
  });
  route(`GET ${SPIDER}/held`, {
    summary: 'Show what accepting the held crawl would publish',
    reply: heldPreview,
    censor: view.censor,
    answer: async ({ params }) =>
      previewHeld(workspace, params, await secretFinder(api)(params.project, params.spider)),
  });
  route(`GET ${SPIDER}/held/lost`, {
    summary: 'List the pages that have items in the published crawl, and none in the held one',
    query: z.strictObject({
      limit: count(1, 1000, `${DEFAULT_LOST_PAGES} by default`),
      offset: count(0, 1e9, 'How many to skip'),
    }),
    reply: lostPages,
    censor: view.censor,
    answer: ({ params, query, signal }) => listLostPages(workspace, store, { ...params, ...query }, signal),
  });
  route(`GET ${SPIDER}/stats`, {
    ...view,
    summary: "Show a crawl's totals, and the spider's earlier crawls",
    reply: replies.spiderStats,
    answer: ({ params, query, signal }) => viewInChild('stats', workspace, store, crawlOf(params, query), signal),
  });
  route(`GET ${SPIDER}/analysis`, {
    ...view,
    summary: "Profile the fields of a crawl's items",
    query: z.strictObject({
      crawl,
      edition: z
        .string()
        .max(100)
        .describe('Any text. An answer is shared only among requests with the same')
        .optional(),
    }),
    reply: itemAnalysis,
    answer: ({ params, query }) => analyzeItems(workspace, store, crawlOf(params, query)),
  });
  route('POST /projects/:project/accept', {
    summary: "Publish held crawls, and take degraded spiders' warnings as normal",
    body: z.strictObject({
      spiders: spiderNames.describe('By default, all that are held'),
      degraded: z.boolean().describe('Without spiders: all that are degraded, too').optional(),
      shown: z
        .record(z.string().max(200), z.string().max(100))
        .describe(
          "By spider: a held crawl's version, or a degraded spider's lastRun. One that has moved on since is refused",
        )
        .optional(),
    }),
    reply: z.object({
      project: text,
      accepted: listOf(
        z.object({
          spider: text,
          published: z.boolean().describe('True for a held crawl, and false for a degraded spider'),
          items: number.nullable(),
          output: text.nullable(),
          cleared: warningList.describe('The warnings that are now normal'),
          hook: hookState.optional().describe('Its afterSpider hook, which may go on after the reply'),
          standing: warningList.describe('Those that accepting does not move, such as a limit in safetyChecks'),
        }),
      ),
      refused: listOf(z.object({ spider: text, detail: text })),
    }),
    censor: (answer) => withCensoredCauses(api, answer),
    answer: ({ params, body }) =>
      acceptSpiders(workspace, store, params.project, body.spiders ?? 'all', { ...body, hookWaitMs: HOOK_WAIT_MS }),
  });
}
