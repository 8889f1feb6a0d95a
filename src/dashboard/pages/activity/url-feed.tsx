import type { VNode } from 'preact';
import type { UrlRecord } from '../../../model/crawl-views.js';
import { counted, grouped } from '../../../text/wording.js';
import { setQuery } from '../../address.js';
import { Card } from '../../parts/card.js';
import { matcher, SearchBox } from '../../parts/filters.js';
import { Empty } from '../../parts/notices.js';
import { PagedTable } from '../../parts/table.js';
import { type CrawlPlace, urlColumns } from '../inspect/url-columns.js';

interface Props {
  noun: 'URL' | 'error';
  place: CrawlPlace;
  records: readonly UrlRecord[];
  typed: string | undefined;
}

/** The newest URLs or errors of a crawl. Its search is kept in the address, as `urls` or `errors`. */
export function UrlFeed({ noun, place, records, typed = '' }: Props): VNode {
  const matches = matcher(typed);
  const rows = records.filter(({ url, status, reason, result }) => matches(url, status, reason, result));
  const search = (
    <SearchBox
      label={`Search ${noun}s`}
      value={typed}
      onChange={(text) => setQuery({ [`${noun.toLowerCase()}s`]: text })}
    />
  );
  if (records.length === 0)
    return (
      <Card title={`Latest ${noun}s`} note="None">
        {null}
      </Card>
    );
  return (
    <Card
      title={`Latest ${noun}s`}
      note={`${typed && `${grouped(rows.length)} of `}${counted(records.length, noun)}, the newest first`}
      tools={search}
    >
      {rows.length > 0 ? (
        <PagedTable key={typed} size={10} columns={urlColumns(place)} rows={rows} keyOf={({ url }) => url} />
      ) : (
        <Empty title={`No ${noun} matches`}>The inspector searches the whole crawl.</Empty>
      )}
    </Card>
  );
}
