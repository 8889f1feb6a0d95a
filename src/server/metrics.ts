import type { FastifyInstance } from 'fastify';
import { Gauge, Histogram, Registry } from 'prom-client';
import { projectOverviews } from '../app/overview/fleet-overview.js';
import { SPIDER_STATES } from '../model/fleet-views.js';
import type { WorkspaceViews } from './workspace-views.js';

type Sample = readonly [labels: Record<string, string>, value: number | null | undefined];

const secondsOf = (time: string | null): number | null => (time === null ? null : Date.parse(time) / 1000);

/** Made afresh for each scrape, so that a removed spider leaves no series behind. */
async function workspaceMetrics(views: WorkspaceViews): Promise<string> {
  const [fleet, { live, latest }] = [await views.fleet(), await views.status()];
  const registry = new Registry();
  function gauge(name: string, help: string, samples: readonly Sample[]): void {
    const labelNames = Object.keys(samples[0]?.[0] ?? {});
    const metric = new Gauge({ name: `parallel_crawl_${name}`, help, labelNames, registers: [registry] });
    for (const [labels, value] of samples) if (typeof value === 'number') metric.inc(labels, value);
  }
  const projects = projectOverviews(fleet);
  const perProject = (value: (project: (typeof projects)[number]) => Sample[1]): Sample[] =>
    projects.map((each) => [{ project: each.project }, value(each)]);
  const perSpider = (value: (spider: (typeof fleet.spiders)[number]) => Sample[1]): Sample[] =>
    fleet.spiders.map((row) => [{ project: row.project, spider: row.spider }, value(row)]);
  const liveIn = ({ project }: { project: string }): typeof live => live.filter((run) => run.project === project);
  const latestIn = ({ project }: { project: string }): (typeof latest)[number] | undefined =>
    latest.find((run) => run.project === project);
  const byState = projects.flatMap(({ project, counts }) =>
    SPIDER_STATES.map((state): Sample => [{ project, state }, counts[state]]),
  );
  const memory = live.flatMap(({ project, jobs }) =>
    jobs.map((job): Sample => [{ project }, (job.memoryMb ?? 0) * 2 ** 20]),
  );

  gauge('spiders', 'Spiders by state', byState);
  gauge(
    'spiders_needing_attention',
    'Held, broken, invalid or overdue',
    perProject((p) => p.counts.attention),
  );
  gauge(
    'live_runs',
    'Runs under way',
    perProject((p) => liveIn(p).length),
  );
  gauge('jobs_memory_bytes', 'Memory of the running jobs', memory);
  gauge(
    'last_run_end_timestamp_seconds',
    'End of the latest run',
    perProject((p) => secondsOf(latestIn(p)?.endedAt ?? null)),
  );
  gauge(
    'last_run_exit_status',
    'Exit status of the latest run',
    perProject((p) => latestIn(p)?.exitStatus),
  );
  gauge(
    'spider_last_success_timestamp_seconds',
    'Its last success',
    perSpider((s) => secondsOf(s.lastOkAt)),
  );
  gauge(
    'spider_failures_in_row',
    'Runs in a row that it has failed',
    perSpider((s) => s.failuresInRow),
  );
  gauge(
    'spider_last_items',
    'Items of its last run',
    perSpider((s) => s.itemTrend.at(-1)),
  );
  return registry.metrics();
}

export function registerMetrics(app: FastifyInstance, views: WorkspaceViews): void {
  const own = new Registry();
  const durations = new Histogram({
    name: 'parallel_crawl_http_request_duration_seconds',
    help: 'Time to answer a request',
    labelNames: ['method', 'route', 'status'],
    buckets: [0.01, 0.1, 1, 10],
    registers: [own],
  });
  app.addHook('onResponse', async ({ method, routeOptions }, { statusCode: status, elapsedTime }) => {
    durations.observe({ method, route: routeOptions.url ?? 'none', status }, elapsedTime / 1000);
  });
  const response = { 200: { description: 'Metrics', content: { 'text/plain': { schema: { type: 'string' } } } } };
  app.get(
    '/metrics',
    { schema: { summary: 'Metrics for Prometheus', tags: ['server'], response } },
    async (_, reply) => {
      const text = await views.answers.get('metrics', () => workspaceMetrics(views));
      return reply.type(own.contentType).send(`${text}\n${await own.metrics()}`);
    },
  );
}
