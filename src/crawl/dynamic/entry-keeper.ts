import type { NewPage, QueuedPage } from '../../dataset/page.js';
import { ownFields, stampedItem } from '../../dataset/stamped-item.js';
import { canonicalUrl } from '../../extract/canonical-url.js';
import { areDistinct, digestOf } from '../../extract/json/entry-identity.js';
import type { Entry } from '../../extract/page-reader.js';
import { isBlank } from '../../model/blank-value.js';
import { withoutMark } from '../../text/url-marks.js';
import { listed } from '../../text/wording.js';
import type { CrawlSession } from '../crawl-session.js';
import type { VersionKeeper } from '../revisit/version-keeper.js';

const NEVER_FETCHED = JSON.stringify({ callback: null, follow: false });
const NO_VALIDATORS = { etag: null, lastModified: null };

function rowOf({ name, fields }: Entry, page: QueuedPage): NewPage {
  return {
    identity: canonicalUrl(name),
    url: fields.url === withoutMark(name) ? fields.url : name,
    host: page.host,
    kind: 'page',
    source: 'entry',
    visit: NEVER_FETCHED,
    depth: page.depth,
    referrer: page.id,
    redirectedFrom: null,
    redirects: 0,
  };
}

/**
 * Records each entry of a JSON answer as a page of its own that needs no request. So an entry gives its item once,
 * whichever pages list it, and is remembered, compared and checked as any page is.
 */
export function keepEntries(
  { checkpoint, recorder, input }: CrawlSession,
  versions: VersionKeeper,
  page: QueuedPage,
  entries: readonly Entry[],
  archivedAt: number | undefined,
): void {
  const { name: spider, settings } = input.order.definition;
  for (const given of entries) {
    if (recorder.limitReached) return;
    const earlier = checkpoint.itemAt(canonicalUrl(given.name));
    const isAnother = earlier !== undefined && areDistinct(given.fields, JSON.parse(earlier));
    const entry = isAnother ? { ...given, name: `${given.name}~${digestOf(given.fields)}` } : given;
    const row = rowOf(entry, page);
    const isKnown = recorder.isHarvested(row.identity) && !versions.asksAgain(row, archivedAt);
    if (!checkpoint.add(row, isKnown ? 'harvested' : 'queued')) continue;
    if (isKnown) {
      recorder.noteItemDepth(page.url, page.depth);
      continue;
    }
    const stored = checkpoint.find(row.identity) as QueuedPage;
    const fields = ownFields(entry.fields);
    if (settings?.DELTAFETCH_ENABLED && Object.keys(fields).length > 0 && isBlank(fields)) {
      recorder.record(stored, { result: 'blank', reason: `every field (${listed(Object.keys(fields))}) is blank` }, []);
    } else {
      const items = [JSON.stringify(stampedItem(spider, row.url, entry.fields, archivedAt))];
      const hasChanged = versions.note(stored, { items, links: [] }, NO_VALIDATORS);
      recorder.record(stored, { result: 'done', hasChanged }, items);
    }
  }
}
