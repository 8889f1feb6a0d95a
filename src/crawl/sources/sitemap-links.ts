import { errorMessage } from '../../errors/user-error.js';
import type { Link, PageReader } from '../../extract/page-reader.js';
import { webUrl } from '../../text/web-url.js';
import { withinTimeLimit } from '../time-limit.js';
import { entryTime } from './entry-date.js';
import { jsonFeedEntries, textEntries } from './plain-entries.js';
import { type EntryParser, type SitemapEntry, xmlEntries } from './sitemap-entries.js';
import { sitemapText } from './sitemap-text.js';

/** Of a path and query. An article about sitemaps, and a site's map for people, do not match. */
const NAMES_SITEMAP =
  /\.xml\.gz(?:\?|$)|site[-_]?map[^?]{0,200}\.(?:xml|txt|gz)(?:\?|$)|sitemap\.(?:php|as[ph]x)\?|[?&]sitemap=/i;

interface Entries {
  readonly sitemaps: string[];
  readonly sitemapDates: Record<string, number>;
  readonly links: Link[];
}

/** The `old` entries changed before the time that was asked for. */
export type SitemapFinding = (Entries & { readonly old: Entries }) | { readonly fault: string };

function targetOf({ address, bases = [] }: SitemapEntry, url: string, host: string): string | null {
  const base = bases.reduce((outer, inner) => webUrl(inner, outer) ?? outer, url);
  // Generators escape an ampersand twice, or inside CDATA, and leave out the scheme.
  const written = address.replaceAll('&amp;', '&');
  return webUrl(written.startsWith(`${host}/`) ? `//${written}` : written, base);
}

/** What a sitemap lists, a piece at a time. A fault comes last, and what was found before it stands. */
export async function* sitemapLinks(
  { url, body }: { readonly url: string; readonly body: Buffer },
  reader: Pick<PageReader, 'visitForSitemapEntry'>,
  since: number | null,
): AsyncGenerator<SitemapFinding> {
  const { host } = new URL(url);
  try {
    for await (const entries of entriesOf(body)) {
      const recent: Entries = { sitemaps: [], sitemapDates: {}, links: [] };
      const old: Entries = { sitemaps: [], sitemapDates: {}, links: [] };
      withinTimeLimit(() => {
        for (const entry of entries) {
          const { isOfFeed, lastModified } = entry;
          const target = targetOf(entry, url, host);
          if (target === null) continue;
          const changedAt = entryTime(lastModified);
          // An entry without a date that can be read stays.
          const { sitemaps, sitemapDates, links } = since !== null && changedAt && changedAt < since ? old : recent;
          // Many sites write their index as a plain sitemap.
          const path = target.slice(target.indexOf('/', 'https://'.length));
          const isSitemap = entry.isSitemap || (!isOfFeed && NAMES_SITEMAP.test(path));
          const visit = isSitemap ? null : reader.visitForSitemapEntry(target);
          // A feed may list a static page, and date it to the year 1 or to the start of 1970.
          const place = isOfFeed && !/\b(?:0001|1970)\b/.test(lastModified) ? 'feed' : undefined;
          if (isSitemap) sitemaps.push(target);
          else if (visit) links.push({ url: target, visit, changedAt, place });
          if (isSitemap && changedAt) sitemapDates[target] = changedAt;
        }
      });
      yield { ...recent, old };
    }
  } catch (error) {
    yield { fault: errorMessage(error) };
  }
}

async function* entriesOf(body: Buffer): AsyncGenerator<SitemapEntry[]> {
  const entries: SitemapEntry[] = [];
  let parser: EntryParser | undefined;
  for await (const text of sitemapText(body)) {
    const first = text.trimStart()[0];
    const parserOf = first === '<' ? xmlEntries : first === '{' ? jsonFeedEntries : textEntries;
    if (first) parser ??= parserOf((entry) => entries.push(entry));
    parser?.write(text);
    if (entries.length > 0) yield entries.splice(0);
  }
  if (!parser) throw new Error('not a sitemap: it is empty');
  parser.end();
  yield entries;
}
