import type { ComponentChildren, VNode } from 'preact';
import { isDegraded } from '../../../model/jobs.js';
import type { AttemptView, JobView, PastAttempt, RunDetail, RunTelemetry } from '../../../model/run-views.js';
import { findingOf, messagesBeyond } from '../../../model/warnings.js';
import { formatDuration } from '../../../text/duration.js';
import { matcher } from '../../../text/word-search.js';
import { listed, shortened } from '../../../text/wording.js';
import { type Address, setQuery, spiderLink } from '../../address.js';
import { StateBadge } from '../../parts/badge.js';
import { Card } from '../../parts/card.js';
import { Chips, SearchBox } from '../../parts/filters.js';
import { Empty } from '../../parts/notices.js';
import { type Column, PagedTable } from '../../parts/table.js';
import { megabytes } from '../../parts/units.js';
import { SteerButtons } from '../controls.js';

import { LogLink } from './log-link.js';

type Job = RunDetail['jobs'][number];

const LONGEST_CAUSE = 200;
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
export function byInterest<Row extends JobView>(jobs: readonly Row[]): Row[] {
  return jobs.toSorted((a, b) => STATE_ORDER.indexOf(jobState(a)) - STATE_ORDER.indexOf(jobState(b)) || a.seq - b.seq);
}

export function shortCause({ reason, detail }: AttemptView): string {
  const cause = reason && !detail?.startsWith(reason) ? [reason, detail].filter(Boolean).join(': ') : detail;
  return shortened(cause ?? '', LONGEST_CAUSE);
}

function findingsOf(job: JobView): string[] {
  return messagesBeyond(job).map((message) => shortened(findingOf(message), LONGEST_CAUSE));
}

function causeOf(job: JobView): string {
  const causes = [shortCause(job), ...findingsOf(job)].filter(Boolean).join('; ');
  return [job.attempts > 1 && `attempt ${job.attempts}`, causes].filter(Boolean).join(', ');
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

export function hasLog({ log, history }: Job): boolean {
  return log !== null || history.length > 0;
}

/** The attempts that the job's own state and cause do not stand for. */
function earlierAttempts({ history, state, startedAt }: Job): readonly PastAttempt[] {
  return state === 'done' && startedAt !== null && history.length === 1 ? [] : history;
}

interface Props {
  run: RunDetail & RunTelemetry;
  query: Address['query'];
}

function Attempts({ run, query, job }: Props & { job: Job }): VNode {
  return (
    <ol class="attempts" aria-label={`Attempts of ${job.spider}`}>
      {earlierAttempts(job).map((attempt, index) => (
        <li key={index}>
          {[`Attempt ${index + 1} ${attempt.outcome}`, shortCause(attempt)].filter(Boolean).join(': ')}{' '}
          {attempt.hasOwnLog && (
            <LogLink run={run.run} query={query} of={{ spider: job.spider, attempt: index + 1 }} look="" />
          )}
        </li>
      ))}
    </ol>
  );
}

/** By spider: what the night holds for a job that has not ended. */
function outlookOf({ run, jobs, waits, wontFit }: Props['run']): Map<string, string> {
  const notes = new Map(wontFit.map((spider) => [spider, 'will not fit before the deadline']));
  // One that waits for a retry has its last attempt's cause.
  for (const { spider } of jobs.filter(({ state, reason }) => state === 'waiting' && reason === null))
    notes.set(spider, 'waits until it is known whether our own network is up');
  for (const { spider, after } of waits.filter((wait) => wait.run === run)) {
    const waiting = `waits for ${listed(after.map((other) => other.spider))}`;
    notes.set(spider, [waiting, notes.get(spider) ?? []].flat().join('; '));
  }
  return notes;
}

export function JobTable({ run, query }: Props): VNode {
  const { state = '', q = '' } = query;
  const matches = matcher(q);
  const outlook = outlookOf(run);
  const noteOn = (job: Job): string => (job.state === 'done' ? '' : (outlook.get(job.spider) ?? ''));
  const found = run.jobs.filter((job) =>
    matches(
      job.spider,
      noteOn(job),
      ...[job, ...job.history].flatMap(({ reason, detail }) => [reason, detail]),
      ...job.warnings.map(({ message }) => message),
    ),
  );
  const rows = byInterest(found.filter((job) => !state || jobState(job) === state));
  const choices = [
    { value: '', label: 'All', count: found.length },
    ...STATE_ORDER.map((value) => ({
      value,
      label: value.replace('-', ' '),
      count: found.filter((job) => jobState(job) === value).length,
    })),
  ];
  const cause = (job: Job): ComponentChildren => {
    const hasList = earlierAttempts(job).length > 0;
    // The list ends with the cause of a job that failed, or that waits for its retry.
    const isListed = hasList && job.detail === job.history.at(-1)?.detail;
    const text = [isListed ? '' : shortCause(job), ...findingsOf(job), noteOn(job)].filter(Boolean).join('; ');
    return hasList ? [text, <Attempts key="attempts" run={run} query={query} job={job} />] : text || null;
  };
  const columns: Column<Job>[] = [
    {
      title: 'Spider',
      kind: 'name',
      cell: ({ spider }) => (run.lists ? spider : <a href={spiderLink({ project: run.project, spider })}>{spider}</a>),
    },
    ...JOB_COLUMNS.map((column) => (column.title === 'Cause' ? { ...column, cell: cause } : column)),
    {
      title: 'Actions',
      kind: 'actions',
      cell: (job) => (
        <span class="row">
          {job.state !== 'done' && run.status === 'running' && (
            <SteerButtons run={run.run} spider={job.spider} state={job.state} look="small" />
          )}
          {hasLog(job) && <LogLink run={run.run} query={query} of={{ spider: job.spider }} />}
        </span>
      ),
    },
  ];
  return (
    <Card
      title="Jobs"
      tools={<SearchBox label="Filter by name or cause" value={q} onChange={(q) => setQuery({ q, page: null })} />}
    >
      <div class="padded">
        <Chips label="State" choices={choices} value={state} onChange={(state) => setQuery({ state, page: null })} />
      </div>
      {rows.length > 0 ? (
        <PagedTable columns={columns} rows={rows} keyOf={({ spider }) => spider} query={query} />
      ) : (
        <Empty title={run.jobs.length > 0 ? 'No job matches' : 'This run has no job'} />
      )}
    </Card>
  );
}
