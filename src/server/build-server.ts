import { type FastifyInstance, fastify } from 'fastify';
import { StartQueue } from '../app/run/queue/start-queue.js';
import { registerAlgoliaRoutes } from './algolia/routes.js';
import { errorReplier } from './error-replies.js';
import { addGuards } from './guards.js';
import { HttpError } from './http-error.js';
import { MAX_BODY_BYTES } from './limits.js';
import { registerLiveEvents } from './live-events.js';
import { registerMetrics } from './metrics.js';
import { registerOpenApi } from './openapi.js';
import { registerRagRoutes } from './rag/routes.js';
import type { ServerContext } from './server-context.js';
import { registerStaticFiles } from './static-files.js';
import { registerChangeRoutes } from './v1/change-routes.js';
import { registerCrawlRoutes } from './v1/crawl-routes.js';
import { registerDefinitionRoutes } from './v1/definition-routes.js';
import { registerFleetRoutes } from './v1/fleet-routes.js';
import { registerItemRoutes } from './v1/item-routes.js';
import { registerMuteRoutes } from './v1/mute-routes.js';
import { registerRunRoutes } from './v1/run-routes.js';
import { registerSpiderRoutes } from './v1/spider-routes.js';
import { registerSteeringRoutes } from './v1/steering-routes.js';
import { apiOf } from './v1/typed-routes.js';
import { WorkspaceViews } from './workspace-views.js';

const STEERS_FLEET = /^\/api\/(?:1\/crawlers|v1\/projects|v1\/runs)\/(?!.*\/test$)/;
const HEALTH = {
  summary: 'Say that the server is up',
  tags: ['server'],
  security: [],
  response: { 200: { description: 'It is', type: 'object', properties: { status: { type: 'string' } } } },
};

export interface ServerOptions {
  readonly key: string;
  /** Beside localhost and addresses, in lower case. */
  readonly hostNames: readonly string[];
  warn(line: string): void;
}

export async function buildServer(context: ServerContext, options: ServerOptions): Promise<FastifyInstance> {
  const replyWithError = errorReplier(options.warn);
  const app = fastify({
    bodyLimit: MAX_BODY_BYTES,
    requestTimeout: 60_000,
    forceCloseConnections: true,
    frameworkErrors: replyWithError,
    // Two names of 200 bytes, percent-encoded.
    routerOptions: { ignoreTrailingSlash: true, maxParamLength: 1300 },
  });
  app.setErrorHandler(replyWithError);
  app.setNotFoundHandler((request) => {
    throw new HttpError('not_found', `there is no such ${request.method} route; see /api/openapi.json`);
  });
  acceptOnlyJson(app);
  await addGuards(app, options.key, options.hostNames);

  await registerOpenApi(app);

  const views = new WorkspaceViews(context);
  app.addHook('onSend', async ({ method, routeOptions: { url = '' } }, { statusCode }) => {
    if (method !== 'GET' && method !== 'HEAD' && statusCode === 200 && STEERS_FLEET.test(url)) views.noteChange();
  });
  const queue = new StartQueue(context.workspace, context.store, options.warn);
  app.addHook('onListen', async () => queue.open());
  app.addHook('preClose', async () => queue.close());
  registerMetrics(app, views);
  app.get('/healthz', { config: { open: true }, schema: HEALTH }, () => ({ status: 'ok' }));
  registerFleetRoutes(apiOf(app, context, views, 'fleet'));
  registerRunRoutes(apiOf(app, context, views, 'runs'), queue);
  registerSteeringRoutes(apiOf(app, context, views, 'steering'));
  registerMuteRoutes(apiOf(app, context, views, 'steering'));
  registerSpiderRoutes(apiOf(app, context, views, 'spiders'));
  registerCrawlRoutes(apiOf(app, context, views, 'spiders'));
  registerDefinitionRoutes(apiOf(app, context, views, 'spiders'));
  registerItemRoutes(apiOf(app, context, views, 'spiders'));
  registerChangeRoutes(apiOf(app, context, views, 'spiders'));
  registerAlgoliaRoutes(app, context, queue, options.warn);
  registerRagRoutes(app, context, options.warn);
  registerLiveEvents(app, views, options.warn);
  await registerStaticFiles(app);
  return app;
}

/** Clients often name the type on a POST that has no body. */
function acceptOnlyJson(app: FastifyInstance): void {
  const parse = app.getDefaultJsonParser('error', 'error');
  app.removeAllContentTypeParsers();
  app.addContentTypeParser<string>('application/json', { parseAs: 'string' }, (request, body, done) =>
    body === '' ? done(null, undefined) : parse(request, body, done),
  );
}
