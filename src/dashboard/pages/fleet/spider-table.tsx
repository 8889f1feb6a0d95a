import type { VNode } from 'preact';
import type { FleetSpider } from '../../../model/fleet-views.js';
import { counted, shortened } from '../../../text/wording.js';
import { runLink, spiderLink } from '../../address.js';
import { StateBadge } from '../../parts/badge.js';
import { type Column, Table } from '../../parts/table.js';
import { When } from '../../parts/time.js';
import { StartButton, SteerButtons } from '../controls.js';
import { ItemTrend } from './item-trend.js';

function causeOf({
  live,
  reason,
  detail,
  failuresInRow,
  section,
  lastRun,
  spider,
  warnings,
}: FleetSpider): VNode | string | null {
  if (live && live.pages !== null) return `${counted(live.pages, 'page')}, ${counted(live.items ?? 0, 'item')} so far`;
  if (section === 'recovered')
    return (
      <span class="toned" data-tone="good">
        Recovered
      </span>
    );
  if (!detail) return null;
  if (section === 'degraded') {
    const more = warnings.length > 1 ? `, and ${counted(warnings.length - 1, 'more warning')}` : '';
    return `${shortened(detail.split('; ', 1)[0] ?? '', 200)}${more}`;
  }
  // The rest of a hold's line is on the page that Review opens.
  if (reason === 'held') return detail.split('; ', 1)[0] ?? null;
  return (
    <>
      {reason && !detail.startsWith(reason) && `${reason}: `}
      {shortened(detail, 200)}
      {reason && (
        <span class="muted side-note">
          {' · '}
          {failuresInRow > 1 ? `${failuresInRow} runs in a row` : 'newly broken'}
          {lastRun && (
            <>
              {' '}
              · <a href={runLink(lastRun, { spider })}>log</a>
            </>
          )}
        </span>
      )}
    </>
  );
}

function actionsOf(entry: FleetSpider): VNode | null {
  const { project, spider, live, state, held } = entry;
  if (live) return <SteerButtons run={live.run} spider={spider} state={state} look="small" />;
  if (held || state === 'degraded')
    return (
      <a class="button" href={spiderLink(entry)}>
        Review
      </a>
    );
  return state === 'invalid' ? null : <StartButton project={project} spiders={[spider]} look="small" label="Start" />;
}

function dueOf({ nextDueAt, schedule }: FleetSpider): VNode | null {
  if (nextDueAt === null) return null;
  return Date.parse(nextDueAt) <= Date.now() ? <span title={schedule ?? undefined}>now</span> : <When at={nextDueAt} />;
}

export function SpiderTable({
  spiders,
  showProject,
}: {
  spiders: readonly FleetSpider[];
  showProject: boolean;
}): VNode {
  const columns: Column<FleetSpider>[] = [
    {
      title: 'Spider',
      kind: 'name',
      cell: (entry) => (
        <>
          <a href={spiderLink(entry)}>{entry.spider}</a>{' '}
          {showProject && <span class="muted side-note">{entry.project}</span>}
        </>
      ),
    },
    { title: 'State', kind: 'state', cell: ({ state }) => <StateBadge state={state} /> },
    { title: 'Cause or progress', kind: 'text', cell: causeOf },
    {
      title: 'Last success',
      cell: ({ lastOkAt }) => (lastOkAt ? <When at={lastOkAt} /> : <span class="muted">never</span>),
    },
    { title: 'Items', cell: ({ itemTrend, reason }) => <ItemTrend counts={itemTrend} failing={reason !== null} /> },
    { title: 'Next due', cell: dueOf },
    { title: 'Actions', kind: 'actions', cell: (entry) => <span class="row">{actionsOf(entry)}</span> },
  ];
  return <Table columns={columns} rows={spiders} keyOf={({ project, spider }) => `${project}/${spider}`} />;
}
