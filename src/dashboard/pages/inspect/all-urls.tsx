import type { VNode } from 'preact';
import type { UrlCount, UrlList, UrlTotals } from '../../../model/crawl-views.js';
import { URL_RESULTS } from '../../../model/url-results.js';
import { readableUrl } from '../../../text/readable-url.js';
import { type Address, setQuery, spiderLink } from '../../address.js';
import { source } from '../../connection/api.js';
import type { Pace } from '../../connection/use-api.js';
import { Card } from '../../parts/card.js';
import { Chips, SearchBox } from '../../parts/filters.js';
import { Loaded } from '../../parts/loaded.js';
import { Empty } from '../../parts/notices.js';
import { Pager, pageIn } from '../../parts/pager.js';
import { type Column, PagedTable, Table } from '../../parts/table.js';
import { AsOf, readWhileUnfinished } from './as-of.js';
import { type CrawlPlace, ResultBadge, urlColumns } from './url-columns.js';

const PAGE_SIZE = 50;
const STATUSES = [...URL_RESULTS, 'errors', 'retried'] as const;

interface Props {
  place: CrawlPlace;
  query: Address['query'];
  pace: Pace;
}

function Reasons({ place, query, totals }: Omit<Props, 'pace'> & { totals: UrlTotals }): VNode | null {
  const rows = totals.reasons.filter(({ reason }) => reason !== null);
  if (rows.length === 0) return null;
  const columns: Column<UrlCount>[] = [
    {
      title: 'Reason',
      kind: 'text',
      cell({ result, reason }) {
        const q = readableUrl(reason ?? '');
        return (
          <a href={spiderLink(place, 'inspector', { ...query, crawl: place.crawl, status: result, q, page: null })}>
            {q}
          </a>
        );
      },
    },
    { title: 'Result', kind: 'state', cell: (row) => <ResultBadge {...row} /> },
    { title: 'URLs', kind: 'number', cell: ({ count }) => count },
  ];
  return (
    <Card title="Why URLs were left out">
      <PagedTable
        columns={columns}
        rows={rows}
        size={5}
        query={query}
        pageKey="reasons-page"
        keyOf={({ result, status, reason }) => `${result} ${status} ${reason}`}
      />
    </Card>
  );
}

function Found({ place, query, list }: Omit<Props, 'pace'> & { list: UrlList }): VNode {
  const { urls, total, counts } = list;
  const readAt = readWhileUnfinished(list);
  const choices = [
    { value: '', label: 'All', count: counts.all || undefined },
    ...STATUSES.map((value) => ({ value, label: value, count: counts[value] })),
  ];
  return (
    <>
      <div class="padded row spread">
        <Chips
          label="Result"
          choices={choices}
          value={query.status ?? ''}
          onChange={(status) => setQuery({ status, page: null })}
        />
        <span class="muted side-note">{readAt && <AsOf at={readAt} />}</span>
      </div>
      {urls.length > 0 ? (
        <Table columns={urlColumns(place)} rows={urls} keyOf={({ url }) => url} />
      ) : (
        <Empty title="No URL matches">To learn why a URL is missing, look it up above.</Empty>
      )}
      <Pager page={pageIn(query)} size={PAGE_SIZE} total={total} onPage={(next) => setQuery({ page: next + 1 })} />
    </>
  );
}

export function AllUrls({ place, query, pace }: Props): VNode {
  const { crawl } = place;
  const { status = '', q = '' } = query;
  const filters = { crawl, status, match: q, limit: PAGE_SIZE, offset: pageIn(query) * PAGE_SIZE };
  const search = <SearchBox label="Search URLs and reasons" value={q} onChange={(q) => setQuery({ q, page: null })} />;
  return (
    <Loaded from={source('GET /projects/:project/spiders/:spider/stats', place, { crawl })} pace={pace}>
      {({ totals }) => (
        <>
          {totals && <Reasons place={place} query={query} totals={totals} />}
          <Card title="URLs" tools={search}>
            <Loaded from={source('GET /projects/:project/spiders/:spider/urls', place, filters)} pace={pace}>
              {(list) => <Found place={place} query={query} list={list} />}
            </Loaded>
          </Card>
        </>
      )}
    </Loaded>
  );
}
