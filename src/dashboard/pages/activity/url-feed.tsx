import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { UrlRecord } from '../../../model/crawl-views.js';
import { searchableUrl } from '../../../text/readable-url.js';
import { matcher } from '../../../text/word-search.js';
import { counted, grouped } from '../../../text/wording.js';
import { type Address, setQuery, spiderLink } from '../../address.js';
import { Card } from '../../parts/card.js';
import { SearchBox } from '../../parts/filters.js';
import { Empty } from '../../parts/notices.js';
import { PagedTable } from '../../parts/table.js';
import { AsOf } from '../inspect/as-of.js';
import { type CrawlPlace, urlColumns, urlNotes } from '../inspect/url-columns.js';

/** By the option of the address that has the feed's search. `status` is the inspector's filter for the same URLs. */
const FEEDS = {
  errors: { noun: 'error', status: 'errors' },
  retried: { noun: 'retried URL', status: 'retried' },
  urls: { noun: 'URL', status: '' },
};

interface Props {
  kind: keyof typeof FEEDS;
  place: CrawlPlace;
  query: Address['query'];
  records: readonly UrlRecord[];
  /** Null once the crawl has ended. */
  readAt: string | null;
}

/** The newest URLs of a crawl. New ones would push away the row in use, so they wait while the user is in the list. */
export function UrlFeed({ kind, place, query, ...latest }: Props): VNode {
  const { noun, status } = FEEDS[kind];
  const [typed, pageKey] = [query[kind] ?? '', `${kind}-page`];
  const [hasFocus, setFocus] = useState(false);
  const isStill = hasFocus || query[pageKey] !== undefined;
  const shown = useRef(latest);
  if (!isStill || shown.current.records.length === 0) shown.current = latest;
  const { records, readAt } = shown.current;
  if (records.length === 0)
    return (
      <Card title={`Latest ${noun}s`} note="None">
        {null}
      </Card>
    );
  const matches = matcher(typed);
  const rows = records.filter((record) =>
    matches(searchableUrl([record.url, ...urlNotes(record)].join(' ')), record.status, record.result),
  );
  const note = (
    <>
      {typed && `${grouped(rows.length)} of `}
      {counted(records.length, noun)}, the newest first. {readAt && <AsOf at={readAt} />}
      {readAt && isStill && ', standing still while you look'}
    </>
  );
  const search = (
    <SearchBox
      label={`Search ${noun}s`}
      value={typed}
      onChange={(text) => setQuery({ [kind]: text, [pageKey]: null })}
    />
  );
  return (
    <Card title={`Latest ${noun}s`} note={note} tools={search}>
      {rows.length > 0 ? (
        <div
          onFocusIn={({ target }) => setFocus(target instanceof HTMLAnchorElement)}
          onFocusOut={({ currentTarget, relatedTarget }) =>
            currentTarget.contains(relatedTarget as Node) || setFocus(false)
          }
        >
          <PagedTable
            size={10}
            query={query}
            pageKey={pageKey}
            columns={urlColumns(place)}
            rows={rows}
            keyOf={({ url }) => url}
          />
        </div>
      ) : (
        <Empty title={`No ${noun} matches`}>
          These are only the latest.{' '}
          <a href={spiderLink(place, 'inspector', { crawl: place.crawl, status, q: typed })}>Search the whole crawl</a>
        </Empty>
      )}
    </Card>
  );
}
