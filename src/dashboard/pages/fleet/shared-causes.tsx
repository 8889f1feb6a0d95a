import type { VNode } from 'preact';
import type { FleetCause } from '../../../model/fleet-views.js';
import { counted, grouped, shortened } from '../../../text/wording.js';
import { setQuery } from '../../address.js';
import { StateBadge } from '../../parts/badge.js';
import { Card } from '../../parts/card.js';
import { type Column, PagedTable } from '../../parts/table.js';
import { When } from '../../parts/time.js';
import type { Selection } from './use-selection.js';

const likeOf = ({ project, spiders }: FleetCause): string => `${project}/${spiders[0]}`;

function membersOf({ spiders, count }: FleetCause): string {
  return `${spiders.join(', ')}${count > spiders.length ? ` and ${grouped(count - spiders.length)} more` : ''}`;
}

interface Props {
  causes: readonly FleetCause[];
  selection: Selection;
  showProject: boolean;
}

export function SharedCauses({ causes, selection, showProject }: Props): VNode | null {
  if (causes.length === 0) return null;
  function select(cause: FleetCause): void {
    setQuery({ like: likeOf(cause), state: null, q: null, page: null });
    void selection.setTo({ like: likeOf(cause) });
  }
  const columns: Column<FleetCause>[] = [
    {
      title: 'Spiders',
      kind: 'name',
      cell: ({ count, project }) => (
        <>
          {counted(count, 'spider')} {showProject && <span class="muted side-note">{project}</span>}
        </>
      ),
    },
    { title: 'State', kind: 'state', cell: ({ category }) => <StateBadge state={category} /> },
    {
      title: 'Cause',
      kind: 'text',
      cell: (cause) => (
        <>
          {shortened(cause.cause.replace(/^held: /, ''), 200)}
          <div class="muted side-note">{membersOf(cause)}</div>
        </>
      ),
    },
    { title: 'Since', cell: ({ since }) => since && <When at={since} /> },
    {
      title: 'Actions',
      kind: 'actions',
      cell: (cause) => (
        <button type="button" class="small" onClick={() => select(cause)}>
          Select {grouped(cause.count)}
        </button>
      ),
    },
  ];
  return (
    <Card title="Shared causes">
      <PagedTable columns={columns} rows={causes} size={6} keyOf={likeOf} />
    </Card>
  );
}
