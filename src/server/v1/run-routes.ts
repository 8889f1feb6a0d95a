import * as z from 'zod';
import { listIfUnknown } from '../../app/definitions/named-spiders.js';
import { listRuns, requireRun, runDetail } from '../../app/operate/view-runs.js';
import { requireMembers } from '../../app/report/fleet-overview.js';
import { logPieceOf, requireJob, runTelemetry } from '../../app/report/run-progress.js';
import type { DetachedRunRequest } from '../../app/run/execute/detached-run.js';
import { requireDeclared, whyNoCommand } from '../../app/run/plan/api-start.js';
import { checkOptions } from '../../app/run/plan/check-options.js';
import type { StartQueue } from '../../app/run/queue/start-queue.js';
import { recordDeadRuns } from '../../app/run/record/dead-runs.js';
import type { StartReply } from '../../model/routes/run-routes.js';
import * as replies from '../../model/run-views.js';
import { maskSecrets } from '../../spiders/mask-secrets.js';
import { optionShape } from '../../spiders/schema/run-options.js';
import { HttpError } from '../http-error.js';
import { censored, withCensoredCauses } from '../secret-censor.js';
import { spiderNames } from './steering-routes.js';
import { type Api, count, name } from './typed-routes.js';

const DEFAULT_RUNS = 50;

export function registerRunRoutes(api: Api, queue: StartQueue): void {
  const { route, views, workspace, store } = api;
  const startedRun = z.object({
    project: z.string(),
    run: z.string(),
    inQueue: z.boolean().describe('There, and true, if the run has to wait').optional(),
  });

  async function start(request: DetachedRunRequest, check?: () => Promise<void>): Promise<StartReply> {
    checkOptions(request, String, 'body.');
    const started = await queue.add(request, check);
    if (started.run === null) throw new HttpError('conflict', started.reason);
    return { project: request.project, run: started.run, inQueue: started.inQueue || undefined };
  }

  route('POST /projects/:project/runs', {
    summary: 'Start a run, or queue it until the budget has room. It outlives the server',
    body: z.strictObject({
      spiders: spiderNames.describe('By default, all that are active'),
      args: z
        .record(z.string(), z.union([z.string(), z.number(), z.boolean()]))
        .describe("Other values for arguments that the spiders' definitions declare. The run is then a trial")
        .optional(),
      ...optionShape('api', { count: z.int().min(1).max(1e9) }),
    }),
    reply: startedRun,
    answer({ params: { project }, body: { args = {}, ...body } }) {
      const asked = { ...body, project };
      const arg = Object.entries(args).map(([key, value]) => `${key}=${value}`);
      return start(arg.length > 0 ? { ...asked, arg } : asked, async () => {
        await listIfUnknown(workspace, store, project, body.spiders ?? []);
        views.noteChange();
        // Any other name would be handed to the project's command, or go on record as a broken spider.
        requireMembers(await views.fleet(), project, body.spiders ?? []);
        const refusal = await whyNoCommand(workspace, store, asked);
        if (refusal !== null) throw new HttpError('conflict', refusal);
        if (arg.length > 0) await requireDeclared(workspace, store, asked, args);
      });
    },
  });
  route('POST /runs/:run/resume', {
    summary: 'Run what a run did not finish',
    body: z.strictObject({ failed: z.boolean().describe('Also what failed').optional() }),
    reply: startedRun,
    answer({ params: { run }, body: { failed } }) {
      recordDeadRuns(workspace, store);
      return start({ project: requireRun(store, run).project, run, resumeFailed: failed });
    },
  });
  route('GET /runs', {
    summary: 'List runs, newest first',
    query: z.strictObject({ project: name.optional(), limit: count(1, 1000, `${DEFAULT_RUNS} by default`) }),
    reply: z.object({ runs: z.array(replies.runView) }),
    shared: true,
    answer: async ({ query: { project, limit = DEFAULT_RUNS } }) => ({
      runs: await listRuns(workspace, store, { project, limit }),
    }),
  });
  route('GET /runs/:run', {
    summary: 'Show a run: its jobs and their attempts, its memory and its ETA',
    reply: replies.runDetail.extend(replies.runTelemetry.shape),
    censor: (answer) => withCensoredCauses(api, answer),
    shared: true,
    answer: ({ params: { run } }) => ({ ...runDetail(workspace, store, run), ...runTelemetry(store, run) }),
  });
  route('GET /runs/:run/jobs/:spider/log', {
    summary: "Read a job's log, at most 256 kB at a time",
    query: z.strictObject({
      offset: count(0, Number.MAX_SAFE_INTEGER, 'Bytes from the start, as the last reply gave it'),
      lines: count(0, 5000, 'Without an offset, begin this many lines from the end; 200 by default'),
    }),
    reply: z.object({ lines: z.array(z.string()), offset: z.number(), ended: z.boolean() }),
    censor: (answer, { params }) => censored(api, requireJob(store, params.run, params.spider), answer),
    answer({ params, query }) {
      const piece = logPieceOf(workspace, requireJob(store, params.run, params.spider), query);
      return { ...piece, lines: maskSecrets(piece.lines) };
    },
  });
}
