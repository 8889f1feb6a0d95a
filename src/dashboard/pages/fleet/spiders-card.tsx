import type { VNode } from 'preact';
import type { FleetOverview } from '../../../model/fleet-views.js';
import { grouped } from '../../../text/wording.js';
import { type Address, linkTo, setQuery } from '../../address.js';
import { Card } from '../../parts/card.js';
import { Chips, SearchBox } from '../../parts/filters.js';
import { Empty } from '../../parts/notices.js';
import { Pager, pageIn } from '../../parts/pager.js';
import { clockTime } from '../../parts/time.js';
import { filtersIn, stateChoices } from './fleet-filters.js';
import { SpiderTable } from './spider-table.js';
import type { Selection } from './use-selection.js';

export const PAGE_SIZE = 50;
/** An answer that is older says its time. */
const FRESH_MS = 5000;

interface Props {
  fleet: FleetOverview;
  query: Address['query'];
  selection: Selection;
  showProject: boolean;
}

export function SpidersCard({ fleet: { at, matching, spiders, total }, query, selection, showProject }: Props): VNode {
  const filters = filtersIn(query);
  const everyone = linkTo([], { project: query.project });
  const note = (
    <>
      {query.like ? (
        <>
          Those that share a cause with {query.like.split('/')[1]}. <a href={everyone}>Show all</a>
        </>
      ) : (
        'Those that need attention come first'
      )}
      {Date.now() - Date.parse(at) > FRESH_MS && ` · as of ${clockTime(at)}`}
    </>
  );
  const search = (
    <SearchBox
      label="Filter by name, tag or cause"
      value={query.q ?? ''}
      onChange={(q) => setQuery({ q, page: null })}
    />
  );
  return (
    <Card title="Spiders" note={note} tools={search}>
      <div class="padded row spread">
        <Chips
          label="State"
          choices={stateChoices(matching, filters)}
          value={query.state ?? ''}
          onChange={(state) => setQuery({ state, page: null })}
        />
        {total > 1 && (
          <button type="button" class="small quiet" onClick={() => selection.setTo(filters)}>
            Select all {grouped(total)}
          </button>
        )}
      </div>
      {spiders.length > 0 ? (
        <SpiderTable spiders={spiders} selection={selection} showProject={showProject} />
      ) : (
        <Empty title={total > 0 ? 'This page is past the end' : 'No spider matches'}>
          <a href={everyone}>Clear the filters</a>
        </Empty>
      )}
      <Pager page={pageIn(query)} size={PAGE_SIZE} total={total} onPage={(page) => setQuery({ page: page + 1 })} />
    </Card>
  );
}
