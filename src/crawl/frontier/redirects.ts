import { hasMark, markOf } from '../../text/url-marks.js';
import { webUrl } from '../../text/web-url.js';
import type { FetchResponse } from '../fetch/fetcher.js';

// Scrapy's figures.
export const MAX_REDIRECTS = 20;
const REFRESH_WINDOW_BYTES = 4096;
const MAX_REFRESH_SECONDS = 100;

export const REDIRECT_STATUSES: ReadonlySet<number> = new Set([301, 302, 303, 307, 308]);
const REFRESH = /^\s*(\d*\.?\d+)\s*[;,]\s*url\s*=\s*["']?([^"']+)/i;

export function locationOf({ status, headers, url }: FetchResponse): string | null {
  return REDIRECT_STATUSES.has(status) && headers.location ? webUrl(headers.location, url) : null;
}

/** After any other redirect, a browser goes on with a GET. */
export function keepsForm({ status }: FetchResponse): boolean {
  return status === 307 || status === 308;
}

export function markAfterRedirect(url: string, answer: FetchResponse): string {
  return keepsForm(answer) && hasMark(url, 'form') ? markOf(url) : '';
}

/** Where an answer sends a crawl, by its status or by its markup. */
export async function redirectOf(answer: FetchResponse): Promise<string | null> {
  return answer.status >= 200 && answer.status < 300 ? metaRefreshOf(answer) : locationOf(answer);
}

/** Where a page's `<meta http-equiv="refresh">` leads. A page that only reloads itself is no redirect. */
export async function metaRefreshOf({ headers, body, url }: FetchResponse): Promise<string | null> {
  if (!/html/i.test(headers['content-type'] ?? 'html')) return null;
  const head = body.toString('utf8', 0, REFRESH_WINDOW_BYTES);
  if (!/http-equiv\s*=\s*["']?refresh/i.test(head)) return null;

  const { Parser } = await import('htmlparser2');
  let base = url;
  let target: string | null = null;
  let inNoscript = false;
  new Parser({
    onopentag(name: string, attributes: Record<string, string>): void {
      if (name === 'noscript') inNoscript = true;
      if (name === 'base' && attributes.href) base = webUrl(attributes.href, url) ?? url;
      if (name !== 'meta' || inNoscript || attributes['http-equiv']?.toLowerCase() !== 'refresh') return;
      const [, seconds, address] = REFRESH.exec(attributes.content ?? '') ?? [];
      if (address && Number(seconds) < MAX_REFRESH_SECONDS) target ??= webUrl(address, base);
    },
    onclosetag(name: string): void {
      if (name === 'noscript') inNoscript = false;
    },
  }).end(head);
  return target === url ? null : target;
}
