import { join } from 'node:path';
import fastifyStatic from '@fastify/static';
import type { FastifyInstance } from 'fastify';

/** A sibling of the bundle that this code runs from. */
const DASHBOARD = join(import.meta.dirname, '..', 'dashboard');

/** The dashboard's files hold no data, so they need no key. It has hash URLs and no folders. */
export async function registerStaticFiles(app: FastifyInstance): Promise<void> {
  await app.register(fastifyStatic, { root: DASHBOARD, serve: false, dotfiles: 'ignore' });
  const options = { config: { open: true }, schema: { hide: true } };
  app.get('/', options, (_request, reply) => reply.sendFile('index.html'));
  app.get<{ Params: { file: string } }>('/:file(^[\\w-]+\\.[\\w.]+$)', options, (request, reply) =>
    reply.sendFile(request.params.file),
  );
}
