import type { VNode } from 'preact';
import type { UrlInspection } from '../../../model/crawl-views.js';
import { byteSize, localTime } from '../../../text/wording.js';
import { spiderLink } from '../../address.js';
import { Badge } from '../../parts/badge.js';
import { Card } from '../../parts/card.js';
import { Facts } from '../../parts/figures.js';
import { latency } from '../../parts/units.js';
import { WebLink } from '../../parts/web-link.js';
import { Items } from './items.js';
import { type CrawlPlace, InspectLink, ResultBadge } from './url-columns.js';

export function UrlStory({ place, story }: { place: CrawlPlace; story: UrlInspection }): VNode {
  const { url, record, verdict, explanation, callback, trail, redirects, items, similar } = story;
  const links = (urls: readonly string[]): VNode | false =>
    urls.length > 0 && (
      <ol class="steps">
        {urls.map((each) => (
          <li key={each}>
            <InspectLink place={place} url={each} />
          </li>
        ))}
      </ol>
    );
  const wasRead = (redirects.at(-1) ?? record)?.result === 'done';
  const facts = {
    URL: <WebLink url={url} />,
    Result: record ? (
      <ResultBadge {...record} />
    ) : (
      <Badge tone="warn">{verdict?.wanted === false ? 'not wanted' : 'never reached'}</Badge>
    ),
    Why: record ? record.reason : explanation,
    'Redirected to': links(redirects.map((redirect) => redirect.url)),
    Fetched:
      record?.fetchedAt && `${localTime(record.fetchedAt)}${record.attempts > 1 ? `, at try ${record.attempts}` : ''}`,
    Size: record && record.bytes !== null && byteSize(record.bytes),
    Took: record && record.milliseconds !== null && latency(record.milliseconds),
    Referrer:
      record &&
      (record.referrer ? <InspectLink place={place} url={record.referrer} /> : 'None; the definition names it'),
    'Reached by': trail.length > 1 && links(trail),
    Callback: wasRead && (callback ?? 'None, so it gives no item'),
    Items: wasRead && items.length,
    'Similar URLs': links(similar),
  };
  const tools = (
    <span class="row">
      <a href={spiderLink(place, 'tester', { url })}>Test it now</a>
      <a href={spiderLink(place, 'inspector', { crawl: place.crawl })}>All URLs</a>
    </span>
  );
  return (
    <>
      <Card title="What happened to this URL" tools={tools} padded>
        <Facts of={facts} />
      </Card>
      <Items items={items} />
    </>
  );
}
