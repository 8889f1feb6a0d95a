import rateLimit from '@fastify/rate-limit';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { keyChecker } from './api-key.js';
import { HttpError } from './http-error.js';
import { KEYLESS_REQUESTS_PER_MINUTE, REQUESTS_PER_MINUTE } from './limits.js';
import { whyForeign } from './same-site.js';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** The route needs no key. */
    open?: boolean;
  }
}

const SAFETY_HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'cache-control': 'no-store',
};

/** Every request passes here before its body is read, so a route is closed unless it says otherwise. */
export async function addGuards(app: FastifyInstance, key: string, hostNames: readonly string[]): Promise<void> {
  const isKey = keyChecker(key);
  const hasKey = (request: FastifyRequest): boolean => isKey(request.headers.authorization);
  await app.register(rateLimit, { global: false });
  const countRequest = app.createRateLimit({
    timeWindow: 60_000,
    keyGenerator: (request) => `${hasKey(request) ? 'key' : 'none'} ${request.ip}`,
    max: (_request, client) => (client.startsWith('key') ? REQUESTS_PER_MINUTE : KEYLESS_REQUESTS_PER_MINUTE),
  });

  app.addHook('onRequest', async (request, reply) => {
    reply.headers(SAFETY_HEADERS);
    const objection = whyForeign(request.headers, hostNames);
    if (objection) throw new HttpError('forbidden', objection);
    const count = await countRequest(request);
    if (!count.isAllowed && count.isExceeded) {
      reply.header('retry-after', count.ttlInSeconds);
      throw new HttpError('rate_limited', `over ${count.max} requests a minute; try again in ${count.ttlInSeconds} s`);
    }
    if (request.routeOptions.config.open || hasKey(request)) return;
    // Not Basic, for which a browser would ask for a password and then send it unasked.
    reply.header('www-authenticate', 'Bearer');
    throw new HttpError('unauthorized', 'send the API key as "Authorization: Bearer KEY", or as the Basic password');
  });
}
