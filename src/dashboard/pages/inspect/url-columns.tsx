import type { VNode } from 'preact';
import type { CrawlSummary, CrawlView, UrlRecord } from '../../../model/crawl-views.js';
import { readableUrl } from '../../../text/readable-url.js';
import { outcomeWords, retryWords } from '../../../text/url-wording.js';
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

/** What to give as `crawl`, for a request that must be about this one. */
export function choiceOf({ id, trial }: CrawlSummary): string {
  return String(id ?? (trial ? 'trial' : 'latest'));
}

export function InspectLink({ place, url }: { place: CrawlPlace; url: string }): VNode {
  return (
    <a href={spiderLink(place, 'inspector', { crawl: place.crawl, url: readableUrl(url) })}>
      <bdi dir="ltr">{shortened(readableUrl(url), 200)}</bdi>
    </a>
  );
}

export function ResultBadge({ result, status }: Pick<UrlRecord, 'result' | 'status'>): VNode {
  return (
    <Badge tone={toneOf(result)}>
      {result} {status}
    </Badge>
  );
}

/** Why it ended as it did, a line for each fact. */
export function urlNotes({ reason, landing, retries, redirectedFrom }: UrlRecord): string[] {
  const notes = [
    reason,
    landing && landing.result !== 'done' && `then ${outcomeWords(landing)}`,
    retryWords(retries),
    redirectedFrom && `redirected from ${redirectedFrom}`,
  ];
  return notes.flatMap((note) => note || []);
}

/** For a redirect, also where it ended. */
export function Result({ record }: { record: UrlRecord }): VNode {
  return (
    <span class="results">
      <ResultBadge {...record} />
      {record.landing && (
        <span>
          <span class="muted">then</span> <ResultBadge {...record.landing} />
        </span>
      )}
    </span>
  );
}

export function urlColumns(place: CrawlPlace): Column<UrlRecord>[] {
  return [
    {
      title: 'URL',
      kind: 'text',
      cell: (record) => (
        <>
          <InspectLink place={place} url={record.url} />
          {urlNotes(record).map((note) => (
            <div key={note} class="muted">
              {shortened(readableUrl(note), 300)}
            </div>
          ))}
        </>
      ),
    },
    { title: 'Result', kind: 'state', cell: (record) => <Result record={record} /> },
    { title: 'Items', kind: 'number', cell: ({ items, fetchedAt }) => fetchedAt && items },
    { title: 'Size', kind: 'number', cell: ({ bytes }) => bytes !== null && byteSize(bytes) },
    { title: 'Took', kind: 'number', cell: ({ milliseconds }) => milliseconds !== null && latency(milliseconds) },
    { title: 'Fetched', kind: 'number', cell: ({ fetchedAt }) => fetchedAt && clockTime(fetchedAt) },
  ];
}
