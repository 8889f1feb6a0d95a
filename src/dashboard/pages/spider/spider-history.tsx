import type { VNode } from 'preact';
import type { SpiderDetail, SpiderJob } from '../../../model/spider-detail.js';
import { localTime } from '../../../text/wording.js';
import { type Address, runLink } from '../../address.js';
import { Badge, type Tone } from '../../parts/badge.js';
import { Card } from '../../parts/card.js';
import { Empty } from '../../parts/notices.js';
import { type Column, PagedTable } from '../../parts/table.js';
import { JOB_COLUMNS } from '../run/job-table.js';

const HOLDS: Record<NonNullable<SpiderJob['hold']>, [Tone, string]> = {
  waiting: ['warn', 'held'],
  accepted: ['good', 'held, then accepted'],
  replaced: ['plain', 'held, then replaced'],
  'turned-down': ['plain', 'held, then turned down'],
};

/** Green is kept for what was published. */
function ownState({ trial, hold, outcome, reason }: SpiderJob): [Tone, string] | null {
  if (hold) return HOLDS[hold];
  if (reason === 'cancelled') return ['warn', 'cancelled'];
  return trial && outcome === 'ok' ? ['plain', 'ok'] : null;
}

function withOwnStates(column: Column<SpiderJob>): Column<SpiderJob> {
  const cell: Column<SpiderJob>['cell'] = (job) => {
    const own = ownState(job);
    return own ? <Badge tone={own[0]}>{own[1]}</Badge> : column.cell(job);
  };
  return column.kind === 'state' ? { ...column, cell } : column;
}

const COLUMNS: readonly Column<SpiderJob>[] = [
  {
    title: 'Run',
    kind: 'name',
    cell: ({ run, spider, startedAt, trial, lists }) => (
      <>
        <a href={runLink(run, { spider })}>{startedAt ? localTime(startedAt) : run}</a>{' '}
        {(trial || lists) && <span class="run-kind">{trial ? 'trial' : 'single pages'}</span>}
      </>
    ),
  },
  ...JOB_COLUMNS.map(withOwnStates),
];

export function SpiderHistory({ detail: { jobs }, query }: { detail: SpiderDetail; query: Address['query'] }): VNode {
  return (
    <Card title="Latest runs">
      {jobs.length > 0 ? (
        <PagedTable columns={COLUMNS} rows={jobs} query={query} size={10} keyOf={({ run }) => run} />
      ) : (
        <Empty title="It has not run yet" />
      )}
    </Card>
  );
}
