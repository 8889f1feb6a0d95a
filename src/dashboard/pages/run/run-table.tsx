import type { VNode } from 'preact';
import type { RunView } from '../../../model/run-views.js';
import { formatDuration } from '../../../text/duration.js';
import { grouped, tallyWords } from '../../../text/wording.js';
import { type Address, runLink } from '../../address.js';
import { Badge, toneOf } from '../../parts/badge.js';
import { Meter } from '../../parts/figures.js';
import { type Column, PagedTable } from '../../parts/table.js';
import { When } from '../../parts/time.js';
import { RunButtons } from './run-buttons.js';
import { verdictOf } from './run-verdict.js';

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

export function RunBadge({ run }: { run: RunView }): VNode {
  const { label, like } = verdictOf(run);
  return <Badge tone={toneOf(like)}>{label}</Badge>;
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
  { title: 'State', kind: 'state', cell: (run) => <RunBadge run={run} /> },
  {
    title: 'Jobs',
    kind: 'text',
    cell: (run) => (
      <span class="metered tally">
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

interface Props {
  runs: readonly RunView[];
  size: number;
  /** Given, the table keeps its page in the address. */
  query?: Address['query'];
}

export function RunTable({ runs, size, query }: Props): VNode {
  const table = { columns: COLUMNS, rows: runs, size, keyOf: ({ run }: RunView): string => run };
  return <PagedTable {...table} query={query} />;
}
