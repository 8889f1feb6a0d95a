import type { VNode } from 'preact';
import type { Address } from '../../address.js';
import { source } from '../../connection/api.js';
import { Loaded } from '../../parts/loaded.js';
import { Items } from '../inspect/items.js';
import type { CrawlPlace } from '../inspect/url-columns.js';

export function ItemsTab({ place }: { place: CrawlPlace; query: Address['query'] }): VNode {
  const from = source('GET /projects/:project/spiders/:spider/items', place, { crawl: place.crawl });
  return (
    <Loaded from={from} pace="once">
      {({ items }) => <Items items={items} />}
    </Loaded>
  );
}
