import type { NewPage, QueuedPage } from '../../dataset/page.js';
import { canonicalUrl } from '../../extract/canonical-url.js';
import type { ListEntry } from '../../model/page-lists.js';
import { withoutLogin } from '../../text/web-url.js';

/** A list uses a page's source to say whether it may be a private address. */
export const TRUSTED_SOURCE = 'template';
const GUARDED_SOURCE = 'link';

export function identityOf(url: string): string {
  return canonicalUrl(withoutLogin(url));
}

/** What a RAG server fetches for us is paced site by site, but takes no turn from this workspace's own requests. */
export function listedPage(entry: ListEntry, viaApi: boolean): NewPage {
  const { host } = new URL(entry.url);
  return {
    identity: identityOf(entry.url),
    url: entry.url,
    host: viaApi ? `${host} (through the API)` : host,
    kind: 'page',
    source: entry.trusted ? TRUSTED_SOURCE : GUARDED_SOURCE,
    visit: JSON.stringify({ callback: null, follow: false, entry }),
    depth: 0,
    referrer: null,
    redirectedFrom: null,
    redirects: 0,
  };
}

export function entryOf(page: QueuedPage): ListEntry {
  return JSON.parse(page.visit).entry;
}

/** Each hop has an identity of its own, so entries that lead to one page each get a result. Trust ends with the host. */
export function nextHop(url: URL, from: QueuedPage): NewPage {
  return {
    ...from,
    identity: `${identityOf(url.href)}#${from.id}`,
    url: url.href,
    host: url.host,
    source: url.host === from.host ? from.source : GUARDED_SOURCE,
    redirectedFrom: from.redirectedFrom ?? from.id,
    redirects: from.redirects + 1,
  };
}
