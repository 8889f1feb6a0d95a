// Before the articles preset, `crawlctl add` pasted these patterns into each file. They are kept to know such files.
import { isDeepStrictEqual } from 'node:util';
import type { Definition, Section } from '../model/definition.js';
import { literalPattern } from '../text/literal-pattern.js';
import { partOf } from './site-address.js';

const SITE = '^https?://[^/]+';

const LISTINGS = [
  // The front page, and paths of plain words such as /sport/football.
  String.raw`(?i)${SITE}(?!/(articles?|posts?|story|stories|blog|p)/[a-z])(/[a-z]+(-[a-z]{2})?){0,3}(/|/index\.\w+)?$`,
  '/(category|categories|tags?|topics?|sections?|authors?)/[^/]+/?$',
  String.raw`/page[/-]?\d+(/|\.html?)?$`,
  '[?&](page|paged|offset|cat|category|tag)=',
  String.raw`/(19|20)\d\d(/|(/\d\d){1,2}/?)$`,
];

const SKIPPED = [
  '/(log-?in|log-?out|sign-?in|sign-?up|register|account|cart|search|feed|rss|wp-admin|wp-json|wp-login|cdn-cgi)([/?.]|$)',
  String.raw`/(about-us|contact-us|privacy-policy|cookie-policy|terms-of-use|terms-of-service|(about|contact|privacy|terms)\.\w+)/?$`,
  '[?&](replytocom|share|print|s|q)=',
  String.raw`\.(xml|json|atom)$`,
];

export function pastedSections(url: URL): Section[] {
  if (/sitemap[^/]*\.xml(?:\.gz)?$/i.test(url.pathname)) return [{ deny: [...LISTINGS, ...SKIPPED], extract: 'auto' }];
  const start = `${url.pathname.replace(/\/$/, '')}${url.search && url.pathname.endsWith('/') ? '/' : ''}${url.search}`;
  const listings = start === '' ? LISTINGS : [`${SITE}${literalPattern(start)}/?$`, ...LISTINGS];
  const articles: Section = { deny: [...listings, ...SKIPPED], extract: 'auto' };
  if (partOf(url) === '') return [articles, { deny: SKIPPED }];
  const match = [`${SITE}${literalPattern(partOf(url))}([/?]|$)`];
  // A part of a site often lists articles that live outside it.
  return [
    { match, ...articles },
    { match, deny: SKIPPED },
    { ...articles, follow: false },
  ];
}

/** Whether the sections are those that `add` wrote for one of the start URLs, with no edit since. */
export function hasPastedSections({ start_urls = [], sections }: Definition): boolean {
  if (sections === undefined) return false;
  const given: unknown = JSON.parse(JSON.stringify(sections));
  return start_urls.some((url) => URL.canParse(url) && isDeepStrictEqual(given, pastedSections(new URL(url))));
}
