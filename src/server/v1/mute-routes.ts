import * as z from 'zod';
import { muteSpiders, unmuteSpiders } from '../../app/operate/mute.js';
import { listOf, maybeText, text, time } from '../../model/view-parts.js';
import { type Api, name } from './typed-routes.js';

export function registerMuteRoutes({ route, workspace, store }: Api): void {
  const spiders = z.array(name).min(1).max(20_000);
  route('POST /projects/:project/mute', {
    summary: 'Keep spiders out of exit statuses, the halt rule and notifications until they recover',
    body: z.strictObject({
      spiders,
      until: z.string().max(100).describe('At the latest: 06:00, a date, an ISO moment, or a duration').optional(),
      note: z.string().max(500).optional(),
    }),
    reply: z.object({ project: text, muted: listOf(text), until: time.nullable(), note: maybeText }),
    answer: ({ params, body }) => muteSpiders(workspace, store, params.project, body, 'body.until'),
  });
  route('POST /projects/:project/unmute', {
    summary: 'Let muted spiders count again',
    body: z.strictObject({ spiders }),
    reply: z.object({ project: text, unmuted: listOf(text).describe('Those that had been muted') }),
    answer: ({ params, body }) => unmuteSpiders(workspace, store, params.project, body.spiders),
  });
}
