import { percentEncodeAfterEncoding } from '@exodus/bytes/whatwg.js';
import type { PageNode } from '../../markup/page-tree.js';
import { detached } from '../detached.js';
import type { ParsedPage } from '../parse-page.js';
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

const isWeb = (url: URL | null | undefined): url is URL => url?.protocol === 'http:' || url?.protocol === 'https:';

function escaped({ href, protocol, pathname, search, hash }: URL): string {
  const authority = href.slice(0, href.indexOf('/', protocol.length + 2));
  return authority + percentEncoded(pathname + search + hash, ESCAPED_BY_SCRAPY_ALONE);
}

const findBase = ({ tree }: PageNode): PageNode | undefined =>
  tree.first('base', (node) => node.attribute('href')?.trim());

function baseUrl({ root, url }: ParsedPage): URL | null {
  const base = root.tree.once(findBase);
  const declared = base && URL.parse(base.attribute('href') ?? '', url);
  return isWeb(declared) ? declared : URL.parse(url);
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
  return isWeb(url) ? escaped(url) : null;
}

export function createLinkResolver(page: ParsedPage): LinkResolver {
  const base = baseUrl(page);
  const plainBase = base && escaped(base).replace(/[?#].*/, '');
  const root = plainBase?.slice(0, plainBase.indexOf('/', 'https://'.length) + 1);
  const folder = plainBase?.slice(0, plainBase.lastIndexOf('/') + 1);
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

/** Cleans each link before the rules see it, since that is how it will be fetched. */
export function createAddressResolver(page: ParsedPage, clean: (url: string) => string): LinkResolver {
  const resolve = createLinkResolver(page);
  return (href) => {
    const url = resolve(href);
    return url && clean(url);
  };
}

export function withoutFragment(url: string): string {
  const at = url.indexOf('#');
  return at < 0 ? url : url.slice(0, at);
}
