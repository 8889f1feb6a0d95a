import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { NoCrawlError } from '../app/inspect/crawled-spiders.js';
import { ProbesBusyError } from '../app/inspect/probe.js';
import { QueueFullError } from '../app/run/queue/start-queue.js';
import { explainStorageFault } from '../errors/storage-fault.js';
import { errorCode, errorMessage, NotFoundError, UserError } from '../errors/user-error.js';
import { ERROR_STATUS, type ErrorReply } from '../model/api.js';
import { MB } from '../model/units.js';
import { printable, withoutPasswords } from '../text/printable.js';
import { HttpError } from './http-error.js';
import { MAX_BODY_BYTES } from './limits.js';

/** Null for a fault of our own. */
function httpErrorOf(thrown: unknown): HttpError | null {
  if (thrown instanceof HttpError) return thrown;
  const error = explainStorageFault(thrown, 'the workspace');
  const message = withoutPasswords(errorMessage(error));
  if (error instanceof NoCrawlError) return new HttpError('no_crawl', message);
  if (error instanceof NotFoundError) return new HttpError('not_found', message);
  if (error instanceof ProbesBusyError || error instanceof QueueFullError) return new HttpError('busy', message);
  if (error instanceof UserError) {
    const isStorageFault = /^(?:SQLITE_|E[A-Z]+$)/.test(errorCode(error.cause) ?? '');
    return new HttpError(isStorageFault ? 'internal' : 'invalid_request', message);
  }
  const { statusCode = 500 } = (error ?? {}) as FastifyError;
  if (statusCode === 413) {
    return new HttpError('too_large', `the body is over ${MAX_BODY_BYTES / MB} MB; send it in parts`);
  }
  if (statusCode === 415)
    return new HttpError('unsupported_media_type', 'send JSON, as Content-Type: application/json');
  if (statusCode === 403) return new HttpError('forbidden', message);
  return statusCode < 500 ? new HttpError('invalid_request', message) : null;
}

/** Gives every failure one shape. The details of a fault of our own go to `warn`, not to the caller. */
export function errorReplier(
  warn: (line: string) => void,
): (thrown: unknown, request: FastifyRequest, reply: FastifyReply) => void {
  return (thrown, request, reply) => {
    const known = httpErrorOf(thrown);
    if (!known && !request.socket.destroyed) {
      warn(printable(withoutPasswords(`${request.method} ${request.routeOptions.url}: ${errorMessage(thrown)}`)));
    }
    const error = known ?? new HttpError('internal', "unexpected error; the server's standard error has the details");
    if (error.code === 'busy') reply.header('retry-after', 2);
    const body: ErrorReply = { error: { code: error.code, message: error.message, errors: error.errors } };
    reply.code(ERROR_STATUS[error.code]).type('application/json').send(body);
  };
}
