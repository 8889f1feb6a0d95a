import type { FastifyInstance } from 'fastify';
import { Gauge, Histogram, Registry } from 'prom-client';
import { projectOverviews } from '../app/report/fleet-overview.js';
import type { FleetSpider, ProjectOverview } from '../model/fleet-views.js';
import type { RunView, WorkspaceStatus } from '../model/run-views.js';
import { CATEGORIES, SPIDER_STATES } from '../model/spider-states.js';
import { MB } from '../model/units.js';
import type { WorkspaceViews } from './workspace-views.js';

type Sample = readonly [labels: Record<string, string>, value: number | null | undefined];

const secondsOf = (time: string | null): number | null => (time === null ? null : Date.parse(time) / 1000);

interface ProjectFacts extends ProjectOverview {
  readonly live: WorkspaceStatus['live'];
  readonly latest: RunView | undefined;
}

type Metric<Subject> = readonly [name: string, help: string, read: (subject: Subject) => Sample[1]];

const OF_PROJECT: readonly Metric<ProjectFacts>[] = [
  [
    'spiders_needing_attention',
    'Held, broken, invalid, degraded or overdue, and not muted',
    ({ counts }) => counts.attention,
  ],
  ['live_runs', 'Runs under way', ({ live }) => live.filter(({ inQueue }) => !inQueue).length],
  ['queued_runs', 'Runs in the queue', ({ live }) => live.filter(({ inQueue }) => inQueue).length],
  ['last_run_end_timestamp_seconds', 'End of the latest run', ({ latest }) => secondsOf(latest?.endedAt ?? null)],
  ['last_run_exit_status', 'Exit status of the latest run', ({ latest }) => latest?.exitStatus],
];

const OF_SPIDER: readonly Metric<FleetSpider>[] = [
  ['spider_last_success_timestamp_seconds', 'Its last success', ({ lastOkAt }) => secondsOf(lastOkAt)],
  ['spider_failures_in_row', 'Runs in a row that it has failed', ({ failuresInRow }) => failuresInRow],
  ['spider_warnings', 'Warnings of its last run', ({ warnings }) => warnings.length],
  ['spider_last_items', 'Items of its last run', ({ itemTrend }) => itemTrend.at(-1)],
];

/** Made afresh for each scrape, so that a removed spider leaves no series behind. */
async function workspaceMetrics(views: WorkspaceViews): Promise<string> {
  const [fleet, { live, latest }] = [await views.fleet(), await views.status()];
  const registry = new Registry();
  function gauge(name: string, help: string, samples: readonly Sample[]): void {
    const labelNames = Object.keys(samples[0]?.[0] ?? {});
    const metric = new Gauge({ name: `parallel_crawl_${name}`, help, labelNames, registers: [registry] });
    for (const [labels, value] of samples) if (typeof value === 'number') metric.inc(labels, value);
  }
  const projects = projectOverviews(fleet).map((overview): ProjectFacts => {
    const isOwn = (run: RunView): boolean => run.project === overview.project;
    return { ...overview, live: live.filter(isOwn), latest: latest.find(isOwn) };
  });
  const byState = projects.flatMap(({ project, counts }) =>
    SPIDER_STATES.map((state): Sample => [{ project, state }, counts[state]]),
  );
  const byCategory = projects.flatMap(({ project, categories }) =>
    CATEGORIES.map((category): Sample => [{ project, category }, categories[category]]),
  );
  const memory = live.flatMap(({ project, jobs }) =>
    jobs.map((job): Sample => [{ project }, (job.memoryMb ?? 0) * MB]),
  );
  gauge('spiders', 'Spiders by state', byState);
  gauge('spiders_by_category', 'Spiders as the morning report has them', byCategory);
  gauge('jobs_memory_bytes', 'Memory of the running jobs', memory);
  for (const [name, help, read] of OF_PROJECT) {
    const samples = projects.map((facts): Sample => [{ project: facts.project }, read(facts)]);
    gauge(name, help, samples);
  }
  for (const [name, help, read] of OF_SPIDER) {
    const samples = fleet.spiders.map((row): Sample => [{ project: row.project, spider: row.spider }, read(row)]);
    gauge(name, help, samples);
  }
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
