// A first definition for a news site or blog, from its address alone. An incremental crawl never returns to a page
// that gave an item, so the pages that list articles must be told from articles, or new ones would not be found.
import { isIP } from 'node:net';
import { UserError } from '../errors/user-error.js';
import type { Definition, Section } from '../model/definition.js';
import { literalPattern } from '../text/literal-pattern.js';
import { bareHost } from '../text/web-url.js';
import { quoted } from './problem.js';

const SITE = '^https?://[^/]+';
const MAX_NAME_LENGTH = 80;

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

function isLocal(url: URL): boolean {
  return url.hostname === 'localhost' || isIP(bareHost(url)) !== 0;
}

/** A URL, or a bare host name as people type it. */
export function siteUrl(typed: string): URL {
  const text = typed.trim();
  const hasScheme = /^[a-z][a-z\d+.-]*:\/\//i.test(text);
  const address = hasScheme ? text : `https://${text}`;
  const url = URL.canParse(address) && !/\s/.test(text) ? new URL(address) : null;
  const isHost = url && /^(?:[\w-]+(?:\.[\w-]+)*\.?|\[.*\])$/.test(url.hostname);
  const isBareSite = url && !url.username && (url.hostname.includes('.') || isLocal(url));
  if (!url || !isHost || !/^https?:$/.test(url.protocol) || !(hasScheme || isBareSite)) {
    throw new UserError(`${quoted(typed)} is not a web address; write it like https://news.example/ or news.example`);
  }
  const site = !hasScheme && isLocal(url) ? new URL(`http://${text}`) : url;
  site.hash = '';
  return site;
}

function domainOf(url: URL): string {
  return url.hostname.replace(/^www\.(?=.*\.)/, '');
}

/** The folder that the address names: '' for a whole site. */
function partOf(url: URL): string {
  return url.pathname.replace(/\/(?:[^/]*\.\w{2,5})?$/, '');
}

export function siteName(url: URL): string {
  const words = `${domainOf(url)} ${url.port} ${partOf(url)}`.toLowerCase().match(/[a-z\d][a-z\d-]*/g) ?? ['site'];
  return words.join('_').slice(0, MAX_NAME_LENGTH);
}

function sectionsFor(url: URL): Section[] {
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

export function articleSpider(name: string, url: URL): Definition {
  const isSitemap = /sitemap[^/]*\.xml(?:\.gz)?$/i.test(url.pathname);
  return {
    name,
    allowed_domains: [domainOf(url)],
    start_urls: [url.href],
    sections: isSitemap ? [{ deny: [...LISTINGS, ...SKIPPED], extract: 'auto' }] : sectionsFor(url),
    settings: { DELTAFETCH_ENABLED: true, ...(isSitemap && { USE_SITEMAP: true }) },
  };
}
