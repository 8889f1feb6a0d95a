// Whether an attempt went on with an earlier one's crawl, as Scrapy does with a JOBDIR, and what the two logged in all.
import type { CrawlCounts } from '../../model/crawl-counts.js';
import type { Sighting } from '../../model/crawl-profile.js';
import type { LoggedCrawl } from '../../model/logged-crawl.js';

/** Without a log to say so, only an attempt as recent as this can be of the same crawl. */
export const SAME_NIGHT_MS: number = 12 * 3600 * 1000;

export interface Part {
  readonly count: number;
  /** How many of its items the later attempt gave again, and how many that gave in all. */
  readonly repeated: number;
  readonly later: number;
  readonly ageMs: number;
}

export function continuesPart(logged: LoggedCrawl | null, earlier: LoggedCrawl | null, part: Part): boolean {
  if (!logged) return false;
  if (logged.resumed) return true;
  const isGivenAgain = part.repeated * 2 >= part.count;
  // A silent Scrapy may have its JOBDIR in its settings. Had it started anew, it would have given the same items.
  if (!logged.isVerbose) return logged.hasJobdir || (!isGivenAgain && part.ageMs < SAME_NIGHT_MS);
  // No request was waiting, but it may have left out those that it had seen.
  if (!logged.hasJobdir || logged.filtered === 0 || earlier?.finishReason?.startsWith('closespider_')) return false;
  // A crawl that gave as much again began anew, as it does once its JOBDIR has been deleted.
  return !(isGivenAgain && part.later >= part.count);
}

/** Scrapy saves its waiting requests only as it closes, and those that it has seen as it goes. */
export function lostItsQueue(earlier: LoggedCrawl | null): boolean {
  return earlier?.isVerbose === true && earlier.finishReason === null;
}

type Figure = number | boolean | null | undefined | Sighting;

function added<Figures extends { readonly [Key in keyof Figures]: Figure }>(earlier: Figures, later: Figures): Figures {
  const add = (one: Figure, other: Figure): Figure => {
    if (typeof one === 'number' && typeof other === 'number') return one + other;
    if (!one || !other || typeof one !== 'object' || typeof other !== 'object') return other || one;
    return { ...(one.count > other.count ? one : other), count: one.count + other.count };
  };
  const keys = Object.keys(later) as (keyof Figures)[];
  return Object.fromEntries(keys.map((key) => [key, add(earlier[key], later[key])])) as Figures;
}

export function joinedLogs(earlier: LoggedCrawl, later: LoggedCrawl): LoggedCrawl {
  const counts: CrawlCounts | null =
    earlier.counts && later.counts ? added(earlier.counts, later.counts) : later.counts;
  // Each attempt runs start() and opens its feeds anew.
  const { start, feed } = later.errors;
  const errors = { ...added(earlier.errors, later.errors), start, feed };
  return { ...later, counts, pages: added(earlier.pages, later.pages), errors };
}

/** For an earlier attempt whose statistics we never saw: each of its items stands for a page that was read. */
export function withEarlierPages(logged: LoggedCrawl, items: number): LoggedCrawl {
  const { counts, pages } = logged;
  if (!counts) return logged;
  return {
    ...logged,
    counts: { ...counts, pages: counts.pages + items, succeeded: counts.succeeded + items },
    pages: { ...pages, read: pages.read + items, withItems: pages.withItems + items },
  };
}
