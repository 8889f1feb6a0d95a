// What a crawl reads once an earlier one has been through the whole site: only what is likely to be new.
import type { KnownPage } from '../../dataset/known-pages.js';
import type { Link } from '../../extract/page-reader.js';
import { looksLikeArchive, looksLikeCategory, looksLikeLaterPage } from '../../extract/page-type/address-hints.js';
import type { LinkPlace } from '../../model/page-types.js';
import { DAY_MS } from '../../model/units.js';

/** Whatever is left unread gets its turn about this often. */
const TURN_DAYS = 30;
const FEWEST_TURNS = 5;
const DEEPEST_SECTION = 2;

const UNREAD = {
  page: 'a later page of a listing that had nothing new',
  listing: 'not an article: an earlier crawl found a listing there, which is unlikely to have anything new',
  static: 'not an article: an earlier crawl found a static page there',
  undated: 'not an article: an earlier crawl found a page without a date there',
  empty: 'not an article: an earlier crawl found no text there',
  other: 'not an article: an earlier crawl found a redirect or a file there',
  sitemap: 'a sitemap that has not changed since it was read',
};

/** The page that a link is on. */
export interface Referrer {
  readonly role: 'start' | 'listing' | 'source' | 'other';
  readonly depth: number;
  readonly hasNews: boolean;
}

export interface Site {
  readonly hasSources: boolean;
  readonly takesUndated: boolean;
}

export const isEntry = (place: LinkPlace | undefined): boolean => place === 'entry' || place === 'dated-entry';

/** Whether a listing's next page is worth reading. An archive repeats other listings, and so needs more to go on. */
export function hasNews(links: readonly Link[], isNew: (link: Link) => boolean, isArchive: boolean): boolean {
  const entries = links.filter(({ place }) => isEntry(place));
  const listed = entries.length > 0 ? entries : links.filter(({ place }) => place === 'list');
  const news = listed.filter(isNew).length;
  return news > 0 && (!isArchive || news * 2 >= listed.length);
}

function isSection({ url, place }: Link, from: Referrer, site: Site): boolean {
  if (from.role === 'start') {
    return !looksLikeArchive(url) || (looksLikeCategory(url) && (place !== 'aside' || !site.hasSources));
  }
  if (from.role !== 'listing' || place === 'aside') return false;
  return site.takesUndated || (from.depth < DEEPEST_SECTION && !looksLikeArchive(url));
}

/** Why a link is left unread, or null. */
export function whyUnread(link: Link, known: KnownPage | undefined, from: Referrer, site: Site): string | null {
  const { url, place, changedAt = 0 } = link;
  if (place === 'next') return from.hasNews ? null : UNREAD.page;
  if (place === 'pager' || (from.role !== 'source' && !isEntry(place) && looksLikeLaterPage(url))) return UNREAD.page;
  if (!known || known.type === 'post' || known.type === 'document') return null;
  if (changedAt > known.readAt && !looksLikeArchive(url)) return null;
  if (known.type === 'undated' && place === 'dated-entry') return null;
  // An article that a feed announces may have been a redirect or an empty page before its time.
  if (place === 'feed' && (known.type === 'other' || known.type === 'empty')) return null;
  // With nothing else to go by, a page of text may be a section that has had little to list.
  if (known.type === 'undated' && from.role === 'start' && !site.hasSources) return null;
  if (known.type === 'static' || known.type === 'undated') return UNREAD[known.type];
  if (isSection(link, from, site)) return null;
  return UNREAD[known.type === 'listing' || known.type === 'empty' ? known.type : 'other'];
}

/** For an entry of a sitemap index. One without a date may name its year. */
export function whySitemapUnread(url: string, lastmod: number | undefined, readAt: number, now: number): string | null {
  if (now - readAt > TURN_DAYS * DAY_MS) return null;
  const [, year] = /(?<!\d)(20\d\d)(?:[01]\d){0,1}(?:[0-3]\d)?(?!\d)/.exec(url.replace(/^\w+:\/\/[^/]*/, '')) ?? [];
  const changedBy = lastmod ?? (year === undefined ? now : Date.UTC(Number(year) + 1));
  // A date without a time may be a day behind, and the site's clock in another zone.
  return changedBy + 2 * DAY_MS < readAt ? UNREAD.sitemap : null;
}

/** Which unread pages get their turn, in case the feeds, sitemaps and sections have left something out. */
export function takeTurns(unread: Iterable<KnownPage>, now: number): string[] {
  const [sections, archives, rest]: [KnownPage[], KnownPage[], KnownPage[]] = [[], [], []];
  for (const page of unread) {
    if (page.type !== 'listing' || looksLikeLaterPage(page.url)) rest.push(page);
    else (looksLikeArchive(page.url) ? archives : sections).push(page);
  }
  const share = (pages: readonly KnownPage[], fewest: number): KnownPage[] =>
    pages.slice(0, Math.max(fewest, Math.ceil(pages.length / TURN_DAYS)));
  const chosen = share(sections, FEWEST_TURNS);
  return [
    ...chosen,
    ...share(archives, Math.max(1, FEWEST_TURNS - chosen.length)),
    ...share(rest, 1).filter(({ readAt }) => now - readAt > TURN_DAYS * DAY_MS),
  ].map(({ url }) => url);
}
