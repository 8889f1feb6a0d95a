// Where a site keeps its feeds and sitemaps.
import { looksLikeSource } from '../../extract/page-type/address-hints.js';
import { folderOf } from '../../extract/preset/site-part.js';
import { webUrl } from '../../text/web-url.js';
import type { FetchResponse } from '../fetch/fetcher.js';

const USUAL_SITEMAPS = ['sitemap.xml', 'sitemap_index.xml'];
const USUAL_FEEDS = ['feed/', 'rss.xml', 'feed.xml', 'atom.xml', 'index.xml'];
const MOST_FEEDS = 3;
const SNIFFED_BYTES = 2048;
const SOURCE_ROOT =
  /^(?:<\?[^>]*>|<!--.*?-->|<!DOCTYPE[^>]*>|\s)*<(?:\w+:)?(?:urlset|sitemapindex|rss|rdf|feed)[\s>]/is;
const JSON_FEED = /^\{.*"version"\s*:\s*"[^"]*jsonfeed\.org/s;

export interface Source {
  readonly url: string;
  /** Nothing names it, so it may well not be there. */
  readonly isGuess: boolean;
}

export interface Named {
  readonly feeds: readonly string[];
  /** Null where robots.txt was not read. */
  readonly sitemaps: readonly string[] | null;
}

export const namedFeeds = (feeds: readonly string[]): Source[] =>
  feeds.slice(0, MOST_FEEDS).map((url) => ({ url, isGuess: false }));

/** Those that the start page and robots.txt name, or else the usual places. Feeds come first. */
export function sourcesOf(startUrl: string, { feeds, sitemaps }: Named): Source[] {
  const start = new URL(startUrl);
  const guesses = (folder: string, names: readonly string[]): Source[] =>
    names.map((name) => ({ url: webUrl(`${folder}/${name}`, startUrl) ?? startUrl, isGuess: true }));
  const folder = folderOf(start).replace(/^\/+/, '/');
  const named = (sitemaps ?? []).flatMap((one) => webUrl(one, startUrl) ?? []).map((url) => ({ url, isGuess: false }));
  return [
    ...(feeds.length > 0 ? namedFeeds(feeds) : guesses(folder, USUAL_FEEDS)),
    ...named,
    ...guesses('', sitemaps === null ? ['robots.txt'] : []),
    ...guesses('', named.length > 0 ? [] : USUAL_SITEMAPS),
    // A blog or a manual in a folder often has a sitemap of its own.
    ...guesses(folder, folder === '' ? [] : ['sitemap.xml']),
  ];
}

/** Whether an answer is a feed or a sitemap, by its first bytes. Null where they leave it open, as plain text does. */
export function showsSource({ body }: FetchResponse): boolean | null {
  if (body[0] === 0x1f && body[1] === 0x8b) return true;
  const start = body.toString('utf8', 0, SNIFFED_BYTES).trimStart();
  if (SOURCE_ROOT.test(start) || JSON_FEED.test(start)) return true;
  return /<(?:!doctype html|html|head|body)[\s>]/i.test(start) ? false : null;
}

/** Some sites send a missing address to the page whose name is nearest, which must stay a page. */
export const mayHoldSource = (url: string): boolean => looksLikeSource(url) || /sitemap/i.test(new URL(url).pathname);
