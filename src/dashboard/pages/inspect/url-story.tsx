import type { VNode } from 'preact';
import type { UrlInspection, UrlRecord } from '../../../model/crawl-views.js';
import { readableUrl } from '../../../text/readable-url.js';
import { byteSize, localTime } from '../../../text/wording.js';
import { spiderLink } from '../../address.js';
import { Badge } from '../../parts/badge.js';
import { Card } from '../../parts/card.js';
import { Facts } from '../../parts/figures.js';
import { latency } from '../../parts/units.js';
import { WebLink } from '../../parts/web-link.js';
import { AsOf } from './as-of.js';
import { Items } from './items.js';
import { type CrawlPlace, InspectLink, Result, ResultBadge } from './url-columns.js';

interface Props {
  place: CrawlPlace;
  story: UrlInspection;
  /** Back to the list, as the user left it. */
  listLink: string;
}

function Redirects({ place, redirects }: { place: CrawlPlace; redirects: readonly UrlRecord[] }): VNode {
  return (
    <ol class="steps">
      {redirects.map((step) => (
        <li key={step.url}>
          <InspectLink place={place} url={step.url} /> <ResultBadge {...step} />
        </li>
      ))}
    </ol>
  );
}

export function UrlStory({ place, story, listLink }: Props): VNode {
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
    URL: <WebLink url={readableUrl(url)} />,
    Result: record ? (
      <Result record={record} />
    ) : (
      <Badge tone="warn">{verdict?.wanted === false ? 'not wanted' : 'never reached'}</Badge>
    ),
    Why: readableUrl((record ? (record.landing ?? record).reason : explanation) ?? ''),
    'Redirected to': redirects.length > 0 && <Redirects place={place} redirects={redirects} />,
    'Redirected from': record?.redirectedFrom && <InspectLink place={place} url={record.redirectedFrom} />,
    'Retried after': record?.retries.join('; '),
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
      <a href={listLink}>All URLs</a>
    </span>
  );
  return (
    <>
      <Card title="What happened to this URL" note={<AsOf at={story.readAt} />} tools={tools} padded>
        <Facts of={facts} />
      </Card>
      <Items items={items} />
    </>
  );
}
