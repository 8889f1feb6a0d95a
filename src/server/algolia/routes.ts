import type { FastifyInstance, FastifyRequest } from 'fastify';
import { CrawlerActions } from '../../app/algolia/crawler-actions.js';
import { CrawlerError, type CrawlerErrorCode } from '../../app/algolia/crawler-error.js';
import { crawlerState } from '../../app/algolia/crawler-state.js';
import { crawlerId, findCrawler, listCrawlers, parseCrawlerId } from '../../app/algolia/find-crawler.js';
import type { ConfigPatch } from '../../app/algolia/patched-config.js';
import { isPending, requireTask } from '../../app/algolia/tasks.js';
import { testCrawler } from '../../app/algolia/test-crawler.js';
import { urlStats } from '../../app/algolia/url-stats.js';
import type { StartQueue } from '../../app/run/queue/start-queue.js';
import type { ErrorCode } from '../../model/api.js';
import type { SpiderName } from '../../text/names.js';
import { hangUpSignal } from '../hang-up.js';
import { HttpError } from '../http-error.js';
import { censored } from '../secret-censor.js';
import type { ServerContext } from '../server-context.js';
import { SCHEMAS } from './schemas.js';

const BASE = '/api/1/crawlers';
const HTTP_CODES: Record<CrawlerErrorCode, ErrorCode> = {
  not_found: 'not_found',
  invalid_config: 'invalid_request',
  forbidden_change: 'forbidden',
  private_address: 'forbidden',
  crawler_paused: 'conflict',
  cannot_crawl: 'conflict',
  too_many_tasks: 'busy',
};

interface OfCrawler {
  Params: { id: string };
}
interface OfTask {
  Params: { id: string; taskId: string };
}

const named = ({ params }: FastifyRequest<OfCrawler>): SpiderName => parseCrawlerId(params.id);
const asTask = async (id: Promise<string>): Promise<{ taskId: string }> => ({ taskId: await id });

function rethrowForHttp(error: unknown): never {
  if (!(error instanceof CrawlerError)) throw error;
  const { code, message, details } = error;
  const errors = (details.length > 0 ? details : [message]).map((line) => ({ code, message: line }));
  throw new HttpError(HTTP_CODES[code], message, errors);
}

function addViews(app: FastifyInstance, context: ServerContext): void {
  const { workspace, store, allowPrivate } = context;
  type Paging = { page: number; itemsPerPage: number; name?: string };
  app.get<{ Querystring: Paging }>(BASE, { schema: SCHEMAS.list }, async ({ query: { page, itemsPerPage, name } }) => {
    const all = await listCrawlers(workspace, store, name);
    const shown = all.slice((page - 1) * itemsPerPage, page * itemsPerPage);
    const items = shown.map((crawler) => ({ id: crawlerId(crawler), name: crawler.spider }));
    return { items, page, itemsPerPage, total: all.length };
  });
  app.get<OfCrawler & { Querystring: { withConfig: boolean } }>(
    `${BASE}/:id`,
    { schema: SCHEMAS.get },
    async (request) => {
      // The config has masks of its own, which have to come back as they went.
      const { config, ...state } = await crawlerState(workspace, store, named(request), request.query.withConfig);
      return { ...(await censored(context, named(request), state)), config };
    },
  );
  app.get<OfTask>(`${BASE}/:id/tasks/:taskId`, { schema: SCHEMAS.task }, async (request) => ({
    pending: isPending(workspace, store, requireTask(store, named(request), request.params.taskId)),
  }));
  app.get<OfCrawler>(`${BASE}/:id/stats/urls`, { schema: SCHEMAS.stats }, async (request, reply) => {
    await findCrawler(workspace, store, named(request));
    return censored(context, named(request), await urlStats(workspace, store, named(request), hangUpSignal(reply)));
  });
  type Test = OfCrawler & { Body: { url: string; config?: ConfigPatch } };
  app.post<Test>(`${BASE}/:id/test`, { schema: SCHEMAS.test }, async (request, reply) => {
    const { url, config } = request.body;

    const asked = { url, config, allowPrivate, signal: hangUpSignal(reply) };
    return censored(context, named(request), await testCrawler(workspace, store, named(request), asked));
  });
}

function addActions(app: FastifyInstance, actions: CrawlerActions): void {
  app.post<OfCrawler>(`${BASE}/:id/reindex`, { schema: SCHEMAS.reindex }, (request) =>
    asTask(actions.reindex(named(request))),
  );
  for (const action of ['pause', 'run'] as const) {
    app.post<OfCrawler>(`${BASE}/:id/${action}`, { schema: SCHEMAS[action] }, (request) =>
      asTask(actions.setPaused(named(request), action === 'pause')),
    );
  }
  type Urls = OfCrawler & { Body: { urls: string[]; save: boolean } };
  app.post<Urls>(`${BASE}/:id/urls/crawl`, { schema: SCHEMAS.urls }, (request) =>
    asTask(actions.crawlUrls(named(request), request.body.urls, request.body.save)),
  );
  app.patch<OfCrawler & { Body: ConfigPatch }>(`${BASE}/:id/config`, { schema: SCHEMAS.patch }, (request) =>
    asTask(actions.patch(named(request), request.body)),
  );
  app.post<OfTask>(`${BASE}/:id/tasks/:taskId/cancel`, { schema: SCHEMAS.cancel }, async (request) => {
    actions.cancel(named(request), request.params.taskId);
    return {};
  });
}

/** `warn` is told of tasks that fail after their request was answered. */
export function registerAlgoliaRoutes(
  app: FastifyInstance,
  context: ServerContext,
  queue: StartQueue,
  warn: (line: string) => void,
): void {
  const { workspace, store, allowPrivate } = context;
  const actions = new CrawlerActions(workspace, store, queue, { allowPrivate, warn });
  app.addHook('onListen', async () => actions.urlTasks.advance());
  app.addHook('preClose', () => actions.urlTasks.close());
  app.register(async (scope) => {
    scope.setErrorHandler(rethrowForHttp);
    addViews(scope, context);
    addActions(scope, actions);
  });
}
