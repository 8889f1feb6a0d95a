import type { VNode } from 'preact';
import type { SpiderDetail } from '../../../model/fleet-views.js';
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

export function SpiderHistory({ detail: { jobs, definition, file, warnings } }: { detail: SpiderDetail }): VNode {
  return (
    <>
      <Card title="Latest runs">
        {jobs.length > 0 ? (
          <PagedTable columns={COLUMNS} rows={jobs} size={10} keyOf={({ run }) => run} />
        ) : (
          <Empty title="It has not run yet" />
        )}
      </Card>
      {definition && (
        <Card
          title="Definition"
          note={`${file ? `${file}, with` : 'With'} the project’s defaults. Secrets are hidden.`}
        >
          <div class="padded stack">
            {warnings.map((line) => (
              <p key={line} class="toned breakable" data-tone="warn">
                {line}
              </p>
            ))}
            <pre class="text-block">{JSON.stringify(definition, null, 2)}</pre>
          </div>
        </Card>
      )}
    </>
  );
}
