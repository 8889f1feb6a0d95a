import type { FastifyReply } from 'fastify';

/** Aborts when the client goes away, so that work on its answer can stop. */
export function hangUpSignal(reply: FastifyReply): AbortSignal {
  const hungUp = new AbortController();
  if (reply.raw.destroyed) hungUp.abort();
  reply.raw.once('close', () => hungUp.abort());
  return hungUp.signal;
}
