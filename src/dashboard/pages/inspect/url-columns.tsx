import type { VNode } from 'preact';
import type { CrawlView, UrlRecord } from '../../../model/crawl-views.js';
import { byteSize, shortened } from '../../../text/wording.js';
import { spiderLink } from '../../address.js';
import { Badge, toneOf } from '../../parts/badge.js';
import type { Column } from '../../parts/table.js';
import { clockTime } from '../../parts/time.js';
import { latency } from '../../parts/units.js';

/** Where links lead: one spider, and the crawl that the user chose, if any. */
export interface CrawlPlace extends Pick<CrawlView, 'project' | 'spider'> {
  readonly crawl: string | undefined;
}

export function InspectLink({ place, url }: { place: CrawlPlace; url: string }): VNode {
  return <a href={spiderLink(place, 'inspector', { crawl: place.crawl, url })}>{shortened(url, 200)}</a>;
}

export function ResultBadge({ result, status }: Pick<UrlRecord, 'result' | 'status'>): VNode {
  return (
    <Badge tone={toneOf(result)}>
      {result} {status}
    </Badge>
  );
}

export function urlColumns(place: CrawlPlace): Column<UrlRecord>[] {
  return [
    {
      title: 'URL',
      kind: 'text',
      cell: ({ url, reason }) => (
        <>
          <InspectLink place={place} url={url} />
          {reason && <div class="muted">{shortened(reason, 300)}</div>}
        </>
      ),
    },
    { title: 'Result', kind: 'state', cell: (record) => <ResultBadge {...record} /> },
    { title: 'Items', kind: 'number', cell: ({ items, fetchedAt }) => fetchedAt && items },
    { title: 'Size', kind: 'number', cell: ({ bytes }) => bytes !== null && byteSize(bytes) },
    { title: 'Took', kind: 'number', cell: ({ milliseconds }) => milliseconds !== null && latency(milliseconds) },
    { title: 'Fetched', kind: 'number', cell: ({ fetchedAt }) => fetchedAt && clockTime(fetchedAt) },
  ];
}
