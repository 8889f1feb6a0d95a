import { type OwedPage, owedPages } from '../../dataset/lost-pages.js';
import { crawlPlan } from '../../extract/crawl-plan.js';
import type { Fields, PageReader, Visit } from '../../extract/page-reader.js';
import type { Definition } from '../../model/definition.js';
import { hasMark } from '../../text/url-marks.js';
import type { CrawlSession } from '../crawl-session.js';
import type { Enqueuer } from '../frontier/enqueuer.js';
import { withinTimeLimit } from '../time-limit.js';

const BATCH = 500;

/** Gives a function that queues more of the pages that earlier crawls did not get, and says whether it found any. */
export function owedPageFeed({ input, recorder }: CrawlSession, reader: PageReader, enqueuer: Enqueuer): () => boolean {
  const { dataset, crawl, order } = input;
  const incremental = order.definition.settings?.DELTAFETCH_ENABLED === true;
  let after = '';
  return () => {
    // A site that is down must not use up their tries.
    if (recorder.counts.succeeded === 0) return false;
    const pages = owedPages(dataset, incremental, after, BATCH, Date.now());
    const visits = withinTimeLimit(() =>
      pages.map((page): Visit | null =>
        page.visit !== null && page.definitionHash === crawl.definitionHash
          ? JSON.parse(page.visit)
          : visitByRules(page, order.definition, reader),
      ),
    );
    for (const [index, { url, depth, identity }] of pages.entries()) {
      const visit = visits[index];
      // An entry comes back with its list.
      if (visit && !hasMark(identity, 'entry')) enqueuer.addOwed({ url, visit }, depth);
      after = identity;
    }
    return pages.length > 0;
  };
}

/** Null for a page that the definition no longer wants. */
export function visitByRules(
  { url, visit, fields }: Pick<OwedPage, 'url' | 'visit' | 'fields'>,
  definition: Definition,
  reader: PageReader,
): Visit | null {
  // Only its template can tell what form to send.
  if (hasMark(url, 'form')) return null;
  const { settings = {} } = definition;
  const earlier: Partial<Visit> = JSON.parse(visit ?? '{}');
  const listings = [...crawlPlan(definition).callbacks.values()].filter(({ iterate }) => iterate);
  const listing = listings.find(({ iterate }) => iterate?.follow.callback === earlier.callback);
  if (listing?.iterate)
    return { callback: listing.iterate.follow.callback, follow: false, carried: earlier.carried ?? {} };

  const byRule = settings.USE_SITEMAP ? reader.visitForSitemapEntry(url) : reader.visitForStartUrl(url);
  const template = settings.GENERATED_URLS?.find(
    ({ callback, template }) => callback && url.startsWith(template.split('{')[0] ?? ''),
  );
  const callback = template?.callback ?? byRule?.callback;
  const last = listings.find(({ iterate }) => !definition.callbacks?.[iterate?.follow.callback ?? '']?.iterate);
  const isListing = definition.callbacks?.[callback ?? '']?.iterate !== undefined;
  if (callback && !isListing) return { callback, follow: false };
  if (visit !== null || !last?.iterate) return null;

  // Only a listing's row can have led to it, and what the row said is in the old item.
  const names = listings.flatMap(({ extract, iterate }) => Object.keys({ ...extract, ...iterate?.url_context }));
  const carried = Object.entries<Fields[string]>(JSON.parse(fields ?? '{}')).filter(([name]) => names.includes(name));
  return { callback: last.iterate.follow.callback, follow: false, carried: Object.fromEntries(carried) };
}
