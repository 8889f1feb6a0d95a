import type { VNode } from 'preact';
import type { SpiderDetail } from '../../../model/spider-detail.js';
import { localTime } from '../../../text/wording.js';
import { runLink } from '../../address.js';
import { Card } from '../../parts/card.js';
import { Empty } from '../../parts/notices.js';
import { type Column, PagedTable } from '../../parts/table.js';
import { JOB_COLUMNS } from '../run/job-table.js';

const COLUMNS: readonly Column<SpiderDetail['jobs'][number]>[] = [
  {
    title: 'Run',
    kind: 'name',
    cell: ({ run, spider, startedAt }) => (
      <a href={runLink(run, { spider })}>{startedAt ? localTime(startedAt) : run}</a>
    ),
  },
  ...JOB_COLUMNS,
];

export function SpiderHistory({ detail: { jobs } }: { detail: SpiderDetail }): VNode {
  return (
    <Card title="Latest runs">
      {jobs.length > 0 ? (
        <PagedTable columns={COLUMNS} rows={jobs} size={10} keyOf={({ run }) => run} />
      ) : (
        <Empty title="It has not run yet" />
      )}
    </Card>
  );
}
