import { markOf } from '../text/url-marks.js';
import { percentDecoded, percentEncoded } from './links/percent-encoding.js';

// Most links are already canonical, or are once their query is sorted, and are spared the URL parser.
const PLAIN = /^https?:\/\/[a-z\d.-]+(?::(?!80\/|443\/)[1-9]\d*)?(?:\/(?!\.)[\w.~!$&'()*+,;=:@-]*)+(?:\?|$)/;
const PLAIN_QUERY = /^[\w.~+-]+=[\w.~+-]*(?:&[\w.~+-]+=[\w.~+-]*)*$/;
const UNSAFE_IN_PATH = /[^\w.~!$&'()*+,;=:@[\]|%-]/g;
const UNSAFE_IN_QUERY = /[^\w.~ -]/g;

const compareText = (left: string, right: string): number => (left < right ? -1 : Number(left > right));

function canonicalQuery(query: string): string {
  const plain = PLAIN_QUERY.test(query);
  if (plain && !query.includes('&')) return `?${query}`;
  const decoded = (text: string): string => (plain ? text : percentDecoded(text.replaceAll('+', ' ')));
  const encoded = (text: string): string => (plain ? text : percentEncoded(text, UNSAFE_IN_QUERY).replaceAll(' ', '+'));
  const pairs = query
    .split('&')
    .filter(Boolean)
    .map((pair): [string, string] => {
      const at = pair.indexOf('=');
      return at < 0 ? [decoded(pair), ''] : [decoded(pair.slice(0, at)), decoded(pair.slice(at + 1))];
    })
    .sort((left, right) => compareText(left[0], right[0]) || compareText(left[1], right[1]));
  return pairs.length === 0 ? '' : `?${pairs.map(([key, value]) => `${encoded(key)}=${encoded(value)}`).join('&')}`;
}

/** Segment by segment, so that an escaped slash stays one. */
function canonicalPath(path: string): string {
  return path
    .split('/')
    .map((segment) => percentEncoded(percentDecoded(segment), UNSAFE_IN_PATH))
    .join('/');
}

/** The identity of a page: URLs that differ only in fragment, query order or percent-encoding give one string. A mark stays. */
export function canonicalUrl(url: string): string {
  if (PLAIN.test(url)) {
    const at = url.indexOf('?');
    if (at < 0) return url;
    const query = url.slice(at + 1);
    if (!/[^!"$-~]/.test(query)) return url.slice(0, at) + canonicalQuery(query);
  }
  const parsed = URL.parse(url);
  if (!parsed) return url;
  const { href, protocol, pathname, search } = parsed;
  const authority = href.slice(0, href.indexOf('/', protocol.length + 2));
  return authority + canonicalPath(pathname) + canonicalQuery(search.slice(1)) + markOf(url);
}
