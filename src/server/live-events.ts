import { PassThrough } from 'node:stream';
import type { FastifyInstance } from 'fastify';
import { errorMessage } from '../errors/user-error.js';
import { API_PREFIX } from '../model/api.js';
import { HttpError } from './http-error.js';
import { MAX_EVENT_STREAMS } from './limits.js';
import { replyJson } from './reply-json.js';
import type { WorkspaceViews } from './workspace-views.js';

const LOOK_MS = 1000;
/** Edited files and passing time leave no mark in the database, and proxies drop a silent stream. */
const LONGEST_SILENCE_MS = 15_000;

const SCHEMA = {
  summary: 'Follow the workspace live',
  description: 'Server-sent `status` events, each with the reply of GET /api/v1/status as its data.',
  tags: ['fleet'],
  response: { 200: { description: 'The stream', content: { 'text/event-stream': { schema: { type: 'string' } } } } },
};

/** One look at the workspace a second serves every stream, and none is taken while nobody listens. */
export function registerLiveEvents(app: FastifyInstance, views: WorkspaceViews, warn: (line: string) => void): void {
  const streams = new Set<PassThrough>();
  const statusEvent = async (): Promise<string> => `event: status\ndata: ${replyJson(await views.status())}\n\n`;
  let last = { event: '', revision: '', at: 0 };

  async function look(): Promise<void> {
    if (streams.size === 0) return;
    // The status is taken in any case, since that is what notices a supervisor's death.
    const now = {
      revision: views.revision(),
      event: await views.answers.get('event', statusEvent),
      at: performance.now(),
    };
    const hasChanged = now.revision !== last.revision || now.event !== last.event;
    if (!hasChanged && now.at - last.at < LONGEST_SILENCE_MS) return;
    last = now;
    // Each event is whole, so a reader that has fallen behind loses nothing by missing one.
    for (const stream of streams) if (!stream.writableNeedDrain) stream.write(now.event);
  }

  const timer = setInterval(() => look().catch((error) => warn(`live events: ${errorMessage(error)}`)), LOOK_MS);
  app.addHook('preClose', async () => {
    clearInterval(timer);
    for (const stream of streams) stream.end();
    streams.clear();
  });
  timer.unref();

  app.get(`${API_PREFIX}/events`, { schema: SCHEMA, exposeHeadRoute: false }, async (_request, reply) => {
    if (streams.size >= MAX_EVENT_STREAMS) {
      throw new HttpError('busy', `${MAX_EVENT_STREAMS} event streams are open; close some dashboards`);
    }
    const stream = new PassThrough();
    stream.write(await statusEvent());
    streams.add(stream);
    stream.once('close', () => streams.delete(stream));
    return reply.type('text/event-stream').header('x-accel-buffering', 'no').send(stream);
  });
}
