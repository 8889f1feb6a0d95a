import * as z from 'zod';
import { awaitAnswers, requestSteering } from '../../app/operate/steer.js';
import { NotFoundError, UserError } from '../../errors/user-error.js';
import type { SteerReply, SteerRequest } from '../../model/api.js';
import { isRunId, type SteeringAction } from '../../model/runs.js';
import { HttpError } from '../http-error.js';
import { type Api, name } from './typed-routes.js';

/** An empty list is refused, lest a client's empty selection be taken for everything. */
export const spiderNames: z.ZodType<string[] | undefined> = z.array(name).min(1).max(20_000).optional();

export function registerSteeringRoutes({ route, workspace, store }: Api): void {
  const spiders = spiderNames.describe('By default, the whole run');
  const reply = z.object({
    steered: z.array(z.object({ run: z.string(), project: z.string(), spider: z.string().nullable() })),
  });

  async function steer(
    params: { readonly run?: string; readonly project?: string },
    body: SteerRequest,
    action: SteeringAction,
  ): Promise<SteerReply> {
    const { run, project = '' } = params;
    if (isRunId(project)) throw new NotFoundError(`${project} is a run, not a project; use /runs/${project}`);
    try {
      const steered = await requestSteering(workspace, store, run ?? project, body.spiders ?? [], action);
      await awaitAnswers(workspace, store, steered);
      return { steered };
    } catch (error) {
      const isConflict = error instanceof UserError && !(error instanceof NotFoundError) && !error.cause;
      throw isConflict ? new HttpError('conflict', error.message) : error;
    }
  }

  for (const [path, whose] of [
    ['/runs/:run', 'a run'],
    ['/projects/:project', "a project's live runs"],
  ] as const) {
    route(`POST ${path}/cancel`, {
      summary: `Stop ${whose}, or some spiders there`,
      body: z.strictObject({ spiders }),
      reply,
      answer: ({ params, body }) => steer(params, body, { action: 'cancel' }),
    });
    route(`POST ${path}/pause`, {
      summary: `Pause ${whose}, or some spiders there`,
      body: z.strictObject({ spiders, drain: z.boolean().describe('Let what is running finish').optional() }),
      reply,
      answer: ({ params, body }) => steer(params, body, { action: body.drain ? 'drain' : 'pause' }),
    });
    route(`POST ${path}/unpause`, {
      summary: `Unpause ${whose}, or some spiders there`,
      body: z.strictObject({ spiders }),
      reply,
      answer: ({ params, body }) => steer(params, body, { action: 'unpause' }),
    });
    route(`POST ${path}/speed`, {
      summary: `Change the rate of built-in crawls in ${whose}`,
      body: z.strictObject({
        spiders,
        pagesPerSecond: z
          .number()
          .min(1e-6)
          .max(1e6)
          .nullable()
          .describe("For each host; null is the spider's own rate"),
      }),
      reply,
      answer: ({ params, body }) => steer(params, body, { action: 'speed', pagesPerSecond: body.pagesPerSecond }),
    });
  }
}
