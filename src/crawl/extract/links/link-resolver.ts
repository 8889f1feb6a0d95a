import { percentEncodeAfterEncoding } from '@exodus/bytes/whatwg.js';
import { detached } from '../detached.js';
import type { ParsedPage } from '../html/parse-page.js';
import { percentEncoded } from './percent-encoding.js';

/** An `href` as an absolute http or https URL with its fragment, escaped as Scrapy escapes it, or null. */
export type LinkResolver = (href: string) => string | null;

// Most links need no escaping and have no dot segments, so joining strings gives what the URL parser would.
const SEGMENT = String.raw`(?![.]|%2[eE])[\w.~!$&'()*+,;=@%-]*`;
const PATH = `(?:/${SEGMENT})+`;
const TAIL = String.raw`(?:\?[\w.~!$&()*+,;=:@/?%-]+)?(?:#[\w.~/-]+)?$`;
const PLAIN_FROM_ROOT = new RegExp(`^(?!//)${PATH}${TAIL}`);
const PLAIN_FROM_FOLDER = new RegExp(String.raw`^(?=\w)${SEGMENT}(?:${PATH})?${TAIL}`);
const PLAIN_ABSOLUTE = new RegExp(String.raw`^https?://(?:[a-z\d-]+\.)+[a-z]+${PATH}${TAIL}`);
const ESCAPED_BY_SCRAPY_ALONE = /[[\\\]^`{|}]/g;

function baseUrl({ root, url }: ParsedPage): URL | null {
  const base = root.tree.nodes.find((node) => node.name === 'base' && node.attribute('href')?.trim());
  const declared = base && URL.parse(base.attribute('href') ?? '', url);
  return declared?.protocol.startsWith('http') ? declared : URL.parse(url);
}

/** A query is sent in the page's own encoding, and a path in UTF-8. */
function withEncodedQuery(href: string, encoding: string): string {
  if (/^utf-/i.test(encoding) || !/[^\0-\x7f]/.test(href)) return href;
  return href.replace(
    /^([^?#]*\?)([^#]*)/,
    (_, before: string, query: string) => before + percentEncodeAfterEncoding(encoding, query, ' "#\'<>'),
  );
}

function parsed(href: string, base: URL | null, encoding: string): string | null {
  const url = URL.parse(withEncodedQuery(href, encoding), base?.href);
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') return null;
  const authority = url.href.slice(0, url.href.indexOf('/', url.protocol.length + 2));
  return authority + percentEncoded(url.pathname + url.search + url.hash, ESCAPED_BY_SCRAPY_ALONE);
}

export function createLinkResolver(page: ParsedPage): LinkResolver {
  const base = baseUrl(page);
  const root = parsed('/', base, page.encoding);
  const folder = parsed('./', base, page.encoding);
  const origin = root?.slice(0, -1);
  return (href) => {
    if (origin && PLAIN_FROM_ROOT.test(href)) return detached(origin + href);
    if (
      (root && href.startsWith(root) && PLAIN_FROM_ROOT.test(href.slice(root.length - 1))) ||
      PLAIN_ABSOLUTE.test(href)
    ) {
      return detached(href);
    }
    if (folder && PLAIN_FROM_FOLDER.test(href)) return detached(folder + href);
    return parsed(href, base, page.encoding);
  };
}

export function withoutFragment(url: string): string {
  const at = url.indexOf('#');
  return at < 0 ? url : url.slice(0, at);
}
