import type { VNode } from 'preact';
import type { FleetSpider } from '../../../model/fleet-views.js';
import { findingOf } from '../../../model/warnings.js';
import { counted, localTime, shortened } from '../../../text/wording.js';
import { runLink, spiderLink } from '../../address.js';
import { Badge, StateBadge } from '../../parts/badge.js';
import { type Column, Table } from '../../parts/table.js';
import { When } from '../../parts/time.js';
import { StartButton, SteerButtons } from '../controls.js';
import { ItemTrend } from './item-trend.js';
import { keyOf, type Selection } from './use-selection.js';

function causeOf({
  live,
  held,
  reason,
  detail,
  failuresInRow,
  section,
  run,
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
  if (!reason && warnings[0]?.message === detail) {
    const more = warnings.length > 1 ? `, and ${counted(warnings.length - 1, 'more warning')}` : '';
    return `${shortened(findingOf(detail), 200)}${more}`;
  }
  // The rest of a hold's line is on the page that Review opens.
  if (reason === 'held' && held) return findingOf(detail);
  return (
    <>
      {reason && !detail.startsWith(reason) && `${reason}: `}
      {shortened(detail, 200)}
      <span class="muted side-note">
        {failuresInRow > 0 && ` · ${failuresInRow > 1 ? `${failuresInRow} runs in a row` : 'newly broken'}`}
        {run && (failuresInRow > 0 || (!reason && section === 'notRun')) && (
          <>
            {' '}
            · <a href={runLink(run, { spider })}>{failuresInRow > 0 ? 'log' : 'run'}</a>
          </>
        )}
      </span>
    </>
  );
}

function muteOf({ mute }: FleetSpider): VNode | undefined {
  return (
    mute && (
      <div class="muted side-note">
        Muted{mute.until && ` until ${localTime(mute.until)}`}
        {mute.note && `: ${mute.note}`}
      </div>
    )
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
  if (state === 'invalid')
    return (
      <a class="button" href={spiderLink(entry, 'definition')}>
        Mend
      </a>
    );
  return <StartButton project={project} spiders={[spider]} look="small" label="Start" />;
}

function dueOf({ nextDueAt, restsUntil, schedule, live }: FleetSpider): VNode | null {
  if (nextDueAt === null || live) return null;
  if (restsUntil !== null && restsUntil > nextDueAt)
    return (
      <span>
        <When at={restsUntil} /> <span class="muted side-note">after a stop</span>
      </span>
    );
  return Date.parse(nextDueAt) <= Date.now() ? <span title={schedule ?? undefined}>now</span> : <When at={nextDueAt} />;
}

function selectColumn(spiders: readonly FleetSpider[], { has, set }: Selection): Column<FleetSpider> {
  const box = (label: string, entries: readonly FleetSpider[]): VNode => (
    <input
      type="checkbox"
      aria-label={label}
      checked={entries.every(has)}
      onChange={(event) => set(entries, event.currentTarget.checked)}
    />
  );
  return {
    title: 'Select',
    kind: 'select',
    heading: box('Select this page', spiders),
    cell: (entry) => box(`Select ${entry.spider}`, [entry]),
  };
}

export function SpiderTable({
  spiders,
  selection,
  showProject,
}: {
  spiders: readonly FleetSpider[];
  selection: Selection;
  showProject: boolean;
}): VNode {
  const columns: Column<FleetSpider>[] = [
    selectColumn(spiders, selection),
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
    {
      title: 'State',
      kind: 'state',
      cell: ({ state, mute }) =>
        mute ? <Badge tone="plain">{state.replace('-', ' ')}, muted</Badge> : <StateBadge state={state} />,
    },
    {
      title: 'Cause or progress',
      kind: 'text',
      cell: (entry) => (
        <>
          {causeOf(entry)}
          {muteOf(entry)}
        </>
      ),
    },
    {
      title: 'Last success',
      cell: ({ lastOkAt }) => (lastOkAt ? <When at={lastOkAt} /> : <span class="muted">never</span>),
    },
    { title: 'Items', cell: ({ itemTrend, reason }) => <ItemTrend counts={itemTrend} failing={reason !== null} /> },
    { title: 'Next due', cell: dueOf },
    { title: 'Actions', kind: 'actions', cell: (entry) => <span class="row">{actionsOf(entry)}</span> },
  ];
  return <Table columns={columns} rows={spiders} keyOf={keyOf} />;
}
