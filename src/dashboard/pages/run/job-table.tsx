import type { VNode } from 'preact';
import { isDegraded } from '../../../model/jobs.js';
import type { JobView, RunDetail } from '../../../model/run-views.js';
import { messagesBeyond } from '../../../model/warnings.js';
import { formatDuration } from '../../../text/duration.js';
import { shortened } from '../../../text/wording.js';
import { type Address, runLink, setQuery, spiderLink } from '../../address.js';
import { StateBadge } from '../../parts/badge.js';
import { Card } from '../../parts/card.js';
import { Chips, matcher, SearchBox } from '../../parts/filters.js';
import { Empty } from '../../parts/notices.js';
import { type Column, PagedTable } from '../../parts/table.js';
import { megabytes } from '../../parts/units.js';
import { SteerButtons } from '../controls.js';

const STATE_ORDER = [
  'running',
  'paused',
  'failed',
  'waiting',
  'interrupted',
  'degraded',
  'queued',
  'ok',
  'skipped',
  'not-started',
];

function jobState(job: JobView): string {
  if (isDegraded(job)) return 'degraded';
  return job.state === 'done' ? (job.outcome ?? job.state) : job.state;
}

/** The busy and the failed first. */
export function byInterest(jobs: readonly JobView[]): JobView[] {
  return jobs.toSorted((a, b) => STATE_ORDER.indexOf(jobState(a)) - STATE_ORDER.indexOf(jobState(b)) || a.seq - b.seq);
}

function causeOf(job: JobView): string {
  const { reason, detail, attempts } = job;
  const cause = reason && !detail?.startsWith(reason) ? [reason, detail].filter(Boolean).join(': ') : detail;
  const findings = messagesBeyond(job).map((message) => message.split('; ', 1)[0] ?? message);
  const causes = [cause ?? [], findings].flat().map((each) => shortened(each, 200));
  return [attempts > 1 && `attempt ${attempts}`, causes.join('; ')].filter(Boolean).join(', ');
}

export const JOB_COLUMNS: readonly Column<JobView>[] = [
  { title: 'State', kind: 'state', cell: (job) => <StateBadge state={jobState(job)} /> },
  { title: 'Cause', kind: 'text', cell: (job) => causeOf(job) || null },
  { title: 'Pages', kind: 'number', cell: ({ pages }) => pages },
  { title: 'Items', kind: 'number', cell: ({ items }) => items },
  {
    title: 'Memory',
    kind: 'number',
    cell: ({ memoryMb, peakMemoryMb }) => (memoryMb || peakMemoryMb ? megabytes(memoryMb || peakMemoryMb || 0) : null),
  },
  {
    title: 'Time',
    kind: 'number',
    cell: ({ state, startedAt, seconds }) => {
      if (startedAt === null) return null;
      return formatDuration(
        state === 'running' || state === 'paused'
          ? Math.max(0, Date.now() - Date.parse(startedAt)) / 1000
          : (seconds ?? 0),
      );
    },
  },
];

export function JobTable({ run, query: { state = '', q = '' } }: { run: RunDetail; query: Address['query'] }): VNode {
  const matches = matcher(q);
  const rows = byInterest(
    run.jobs.filter(
      (job) =>
        (!state || jobState(job) === state) &&
        matches(job.spider, job.reason, job.detail, ...job.warnings.map(({ message }) => message)),
    ),
  );
  const choices = [
    { value: '', label: 'All', count: run.jobs.length },
    ...STATE_ORDER.map((value) => ({
      value,
      label: value.replace('-', ' '),
      count: run.jobs.filter((job) => jobState(job) === value).length,
    })),
  ];
  const columns: Column<JobView>[] = [
    {
      title: 'Spider',
      kind: 'name',
      cell: ({ spider }) => (run.lists ? spider : <a href={spiderLink({ project: run.project, spider })}>{spider}</a>),
    },
    ...JOB_COLUMNS,
    {
      title: 'Actions',
      kind: 'actions',
      cell: (job) => (
        <span class="row">
          {job.state !== 'done' && run.status === 'running' && (
            <SteerButtons run={run.run} spider={job.spider} state={job.state} look="small" />
          )}
          {job.log !== null && (
            <a class="button" href={runLink(run.run, { state, q, spider: job.spider })}>
              Log
            </a>
          )}
        </span>
      ),
    },
  ];
  return (
    <Card
      title="Jobs"
      tools={<SearchBox label="Filter by name or cause" value={q} onChange={(q) => setQuery({ q })} />}
    >
      <div class="padded">
        <Chips label="State" choices={choices} value={state} onChange={(state) => setQuery({ state })} />
      </div>
      {rows.length > 0 ? (
        <PagedTable key={`${state} ${q}`} columns={columns} rows={rows} keyOf={({ spider }) => spider} />
      ) : (
        <Empty title="No job matches" />
      )}
    </Card>
  );
}
