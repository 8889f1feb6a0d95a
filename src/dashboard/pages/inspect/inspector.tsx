import type { VNode } from 'preact';
import type { UrlCount, UrlTotals } from '../../../model/crawl-views.js';
import { URL_RESULTS } from '../../../model/url-results.js';
import { type Address, setQuery, spiderLink } from '../../address.js';
import { source } from '../../connection/api.js';
import { Card } from '../../parts/card.js';
import { Chips, SearchBox } from '../../parts/filters.js';
import { Loaded } from '../../parts/loaded.js';
import { Empty } from '../../parts/notices.js';
import { Pager, pageIn } from '../../parts/pager.js';
import { type Column, PagedTable, Table } from '../../parts/table.js';
import { type CrawlPlace, ResultBadge, urlColumns } from './url-columns.js';
import { UrlForm } from './url-form.js';
import { UrlStory } from './url-story.js';

const PAGE_SIZE = 50;

interface Props {
  place: CrawlPlace;
  query: Address['query'];
}

function Reasons({ place, totals }: { place: CrawlPlace; totals: UrlTotals }): VNode | null {
  const rows = totals.reasons.filter(({ reason }) => reason !== null);
  if (rows.length === 0) return null;
  const columns: Column<UrlCount>[] = [
    {
      title: 'Reason',
      kind: 'text',
      cell: ({ result, reason }) => (
        <a href={spiderLink(place, 'inspector', { crawl: place.crawl, status: result, q: reason })}>{reason}</a>
      ),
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
        keyOf={({ result, status, reason }) => `${result} ${status} ${reason}`}
      />
    </Card>
  );
}

function Urls({
  place,
  query: { status = '', q = '', ...query },
  totals,
}: Props & { totals: UrlTotals | null }): VNode {
  const page = pageIn(query);
  const filters = { crawl: place.crawl, status, match: q, limit: PAGE_SIZE, offset: page * PAGE_SIZE };
  const choices = [
    { value: '', label: 'All' },
    ...URL_RESULTS.map((value) => ({ value, label: value, count: totals?.results[value] ?? 0 })),
  ];
  return (
    <Card
      title="URLs"
      tools={<SearchBox label="Search URLs and reasons" value={q} onChange={(q) => setQuery({ q, page: null })} />}
    >
      <div class="padded">
        <Chips
          label="Result"
          choices={choices}
          value={status}
          onChange={(status) => setQuery({ status, page: null })}
        />
      </div>
      <Loaded from={source('GET /projects/:project/spiders/:spider/urls', place, filters)} pace="slow">
        {({ urls, total }) => (
          <>
            {urls.length > 0 ? (
              <Table columns={urlColumns(place)} rows={urls} keyOf={({ url }) => url} />
            ) : (
              <Empty title="No URL matches">To learn why a URL is missing, look it up above.</Empty>
            )}
            <Pager page={page} size={PAGE_SIZE} total={total} onPage={(next) => setQuery({ page: next + 1 })} />
          </>
        )}
      </Loaded>
    </Card>
  );
}

function AllUrls({ place, query }: Props): VNode {
  return (
    <Loaded from={source('GET /projects/:project/spiders/:spider/stats', place, { crawl: place.crawl })} pace="slow">
      {({ totals }) => (
        <>
          {totals && <Reasons place={place} totals={totals} />}
          <Urls place={place} query={query} totals={totals} />
        </>
      )}
    </Loaded>
  );
}

function OneUrl({ place, url }: { place: CrawlPlace; url: string }): VNode {
  return (
    <Loaded
      from={source('GET /projects/:project/spiders/:spider/inspect', place, { crawl: place.crawl, url })}
      pace="once"
    >
      {(story) => <UrlStory place={place} story={story} />}
    </Loaded>
  );
}

export function Inspector({ place, query }: Props): VNode {
  const { url } = query;
  return (
    <>
      <UrlForm
        label="URL to inspect"
        placeholder="A URL or a path"
        action="Look up"
        url={url}
        onSubmit={(typed) => location.assign(spiderLink(place, 'inspector', { crawl: place.crawl, url: typed }))}
      />
      {url ? <OneUrl key={url} place={place} url={url} /> : <AllUrls place={place} query={query} />}
    </>
  );
}
