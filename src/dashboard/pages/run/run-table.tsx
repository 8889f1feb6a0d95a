import type { VNode } from 'preact';
import type { RunView } from '../../../model/run-views.js';
import { runState } from '../../../model/runs.js';
import { formatDuration } from '../../../text/duration.js';
import { grouped, tallyWords } from '../../../text/wording.js';
import { runLink } from '../../address.js';
import { StateBadge } from '../../parts/badge.js';
import { Meter } from '../../parts/figures.js';
import { type Column, PagedTable } from '../../parts/table.js';
import { When } from '../../parts/time.js';
import { RunButtons } from './run-buttons.js';

export function RunMeter({ run: { tally, total, degraded } }: { run: RunView }): VNode {
  return (
    <Meter
      total={total}
      parts={[
        ['good', tally.ok - degraded],
        ['bad', tally.failed],
        ['warn', degraded + tally.interrupted],
        ['plain', tally.skipped],
      ]}
    />
  );
}

export function runKind({ trial, lists }: RunView): string {
  if (lists) return 'Batch';
  return trial ? 'Trial' : 'Run';
}

function wordTally({ tally: { ok, ...others }, total, degraded }: RunView): string {
  const note = degraded > 0 ? ` (${grouped(degraded)} degraded)` : '';
  return [`${grouped(ok)} of ${grouped(total)} ok${note}`, tallyWords(others)].filter(Boolean).join(', ');
}

const COLUMNS: readonly Column<RunView>[] = [
  {
    title: 'Run',
    kind: 'name',
    cell: (run) => (
      <>
        <a href={runLink(run.run)}>{run.project}</a>{' '}
        <span class="muted side-note">
          {run.run}
          {runKind(run) !== 'Run' && ` (${runKind(run).toLowerCase()})`}
        </span>
      </>
    ),
  },
  { title: 'State', kind: 'state', cell: (run) => <StateBadge state={runState(run)} /> },
  {
    title: 'Jobs',
    kind: 'state',
    cell: (run) => (
      <span class="metered">
        <RunMeter run={run} />
        {wordTally(run)}
      </span>
    ),
  },
  { title: 'Started', cell: ({ startedAt, inQueue }) => (inQueue ? 'not yet' : <When at={startedAt} />) },
  { title: 'Time', kind: 'number', cell: ({ seconds, inQueue }) => (inQueue ? null : formatDuration(seconds)) },
  {
    title: 'Actions',
    kind: 'actions',
    cell: (run) => (
      <span class="row">
        <RunButtons run={run} look="small" />
      </span>
    ),
  },
];

export function RunTable({ runs, size }: { runs: readonly RunView[]; size: number }): VNode {
  return <PagedTable columns={COLUMNS} rows={runs} size={size} keyOf={({ run }) => run} />;
}
