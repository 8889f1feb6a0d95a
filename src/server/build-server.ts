import { type FastifyInstance, fastify } from 'fastify';
import { errorReplier } from './error-replies.js';
import { addGuards } from './guards.js';
import { HttpError } from './http-error.js';
import { MAX_BODY_BYTES } from './limits.js';
import type { ServerContext } from './server-context.js';
import { registerStaticFiles } from './static-files.js';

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

  app.get('/healthz', { config: { open: true } }, () => ({ status: 'ok' }));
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
