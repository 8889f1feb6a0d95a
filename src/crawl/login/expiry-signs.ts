import { TextDecoder } from '@exodus/bytes/encoding.js';
import { decodeHTML } from 'entities';
import type { QueuedPage } from '../../dataset/page.js';
import { pageEncoding } from '../../extract/page-encoding.js';
import { shortened } from '../../text/wording.js';
import type { FetchResponse } from '../fetch/fetcher.js';

/** How the crawl came to a page. */
export type Arrival = Pick<QueuedPage, 'source' | 'askedUrl'>;

const SIGN_IN_PATH = /(?:^|[/_.-])(?:log[-_]?(?:in|on)|sign[-_]?in|sso|auth\w*|sessions?\/new)(?:$|[/_.-])/i;
const PASSWORD_BOX = /<input\s[^<>]*\btype\s*=\s*["']?password/i;

const tidy = (text: string): string => decodeHTML(text).replace(/\s+/g, ' ').trim();

/** Many APIs write "á" as \u00e1, and "/" as \/. */
const unescaped = (json: string): string =>
  json.replace(/\\(?:u[\da-fA-F]{4}|["\\/nrt])/g, (escaped) => JSON.parse(`"${escaped}"`));

function textOf({ headers, body }: FetchResponse): string {
  const type = headers['content-type'] ?? 'text';
  if (!/text|html|xml|json/i.test(type)) return '';
  const text = new TextDecoder(pageEncoding(body, /charset=["']?([\w-]+)/i.exec(type)?.[1])).decode(body);
  return /^\s*[[{]/.test(text) ? unescaped(text) : text;
}

/** Why an answer shows that the crawl is not signed in, or null. `signal` is SESSION_EXPIRED_SIGNAL. */
export function signOfExpiry({ source, askedUrl }: Arrival, answer: FetchResponse, signal?: string): string | null {
  const [asked, reached] = [new URL(askedUrl), new URL(answer.url)];
  // A query may hold a token, and the remedy must fit in the line.
  const place = shortened(asked.origin + asked.pathname, 120);
  if (signal && tidy(`${answer.headers.location ?? ''} ${textOf(answer)}`).includes(tidy(signal))) {
    return `${place} shows SESSION_EXPIRED_SIGNAL`;
  }
  // Any other page may be closed to this account alone.
  if (source !== 'start') return null;
  if (answer.status === 401) return `${place} answered HTTP 401`;
  const isSentToSignIn = reached.pathname !== asked.pathname && SIGN_IN_PATH.test(reached.pathname);
  return isSentToSignIn && PASSWORD_BOX.test(textOf(answer)) ? `${place} leads to a sign-in page` : null;
}
