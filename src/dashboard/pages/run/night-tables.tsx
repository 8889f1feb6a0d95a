// What goes on around a run's jobs. A table that would be empty is left out.
import type { VNode } from 'preact';
import type { HookView, OwedDelivery, RunDetail, RunTelemetry, Wait } from '../../../model/run-views.js';
import { formatDuration } from '../../../text/duration.js';
import { counted, listed, shortened } from '../../../text/wording.js';
import { type Address, runLink } from '../../address.js';
import { StateBadge } from '../../parts/badge.js';
import { Card } from '../../parts/card.js';
import { type Column, PagedTable } from '../../parts/table.js';
import { LogLink } from './log-link.js';

const PAGE_SIZE = 10;
const HOOK_ORDER: readonly HookView['state'][] = ['failed', 'interrupted', 'running', 'queued', 'ok'];

interface Props {
  run: RunDetail & RunTelemetry;
  query: Address['query'];
}

export function WaitTable({ run: { run: own, waits }, query }: Props): VNode | null {
  if (waits.length === 0) return null;
  const named = (spider: string, run: string): VNode => (
    <>
      {spider}
      {run !== own && (
        <>
          {' '}
          in run <a href={runLink(run)}>{run}</a>
        </>
      )}
    </>
  );
  const columns: Column<Wait>[] = [
    { title: 'Spider', kind: 'name', cell: ({ spider, run }) => named(spider, run) },
    {
      title: 'Waits for',
      cell: ({ after }) =>
        after.map(({ spider, run, hook }) => (
          <div key={spider} class="wrapped">
            {hook && 'the afterSpider hook of '}
            {named(spider, run)}
          </div>
        )),
    },
  ];
  return (
    <Card title="Waiting" note="A spider starts when each one in its “after” has succeeded">
      <PagedTable
        columns={columns}
        rows={waits}
        keyOf={({ run, spider }) => `${run} ${spider}`}
        query={query}
        pageKey="waitPage"
        size={PAGE_SIZE}
      />
    </Card>
  );
}

export function HookTable({ run: { run, hooks }, query }: Props): VNode | null {
  if (hooks.length === 0) return null;
  const rows = hooks
    .map((hook, index) => ({ ...hook, index }))
    .sort((a, b) => HOOK_ORDER.indexOf(a.state) - HOOK_ORDER.indexOf(b.state));
  const columns: Column<HookView>[] = [
    { title: 'Hook', kind: 'name', cell: ({ hook, spider }) => (spider ? `${hook} for ${spider}` : hook) },
    { title: 'State', kind: 'state', cell: ({ state }) => <StateBadge state={state} /> },
    {
      title: 'Cause',
      kind: 'text',
      cell: ({ state, detail }) =>
        (state === 'failed' || state === 'interrupted') && detail ? shortened(detail, 200) : null,
    },
    { title: 'Time', kind: 'number', cell: ({ seconds }) => (seconds === null ? null : formatDuration(seconds)) },
    {
      title: 'Actions',
      kind: 'actions',
      cell: ({ hook, spider, log }) => log && <LogLink run={run} query={query} of={{ hook, spider }} />,
    },
  ];
  return (
    <Card title="Hooks">
      <PagedTable<(typeof rows)[number]>
        columns={columns}
        rows={rows}
        keyOf={({ index }) => index}
        query={query}
        pageKey="hookPage"
        size={PAGE_SIZE}
      />
    </Card>
  );
}

const DELIVERY_COLUMNS: readonly Column<OwedDelivery>[] = [
  { title: 'Destination', kind: 'name', cell: ({ destination }) => destination },
  {
    title: 'Owed',
    kind: 'text',
    cell: ({ spiders }) => `the items of ${counted(spiders.length, 'spider')}: ${listed(spiders)}`,
  },
  { title: 'Last error', kind: 'text', cell: ({ cause }) => shortened(cause, 300) },
];

export function DeliveryTable({ run: { project, owedDeliveries }, query }: Props): VNode | null {
  if (owedDeliveries.length === 0) return null;
  return (
    <Card title="Deliveries owed" note={`Of all of ${project}, as of now. The server tries again each minute.`}>
      <PagedTable
        columns={DELIVERY_COLUMNS}
        rows={owedDeliveries}
        keyOf={({ destination, cause }) => `${destination} ${cause}`}
        query={query}
        pageKey="owedPage"
        size={PAGE_SIZE}
      />
    </Card>
  );
}
