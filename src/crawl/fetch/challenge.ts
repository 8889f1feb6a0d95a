import type { FetchResponse } from './fetcher.js';

type Answer = Pick<FetchResponse, 'status' | 'headers' | 'body'>;

const TITLE_WITHIN_BYTES = 4096;
const LARGEST_INTERSTITIAL = 256 * 1024;
const CHALLENGE_TITLE =
  /^(just a moment(\.\.\.|…)|checking your browser(\.\.\.|…| before .*)?|attention required! \| cloudflare)$/i;
// Ordinary pages behind Cloudflare load /cdn-cgi/challenge-platform/scripts/, so that path alone proves nothing.
const CHALLENGE_MARKUP =
  /_cf_chl_opt|cf-browser-verification|challenge-platform\/h\/|id=["']?challenge-(form|running)/i;

export function titleOf(body: Buffer): string {
  return /<title[^<>]*>([^<]*)</i.exec(body.toString('utf8', 0, TITLE_WITHIN_BYTES))?.[1]?.trim() ?? '';
}

/** The statuses that interstitials come with. */
export function isRefusal(status: number): boolean {
  return status === 403 || status === 429 || status === 503;
}

/** Whether this is a page that Cloudflare, or a look-alike, shows in place of the one asked for. */
export function isChallenge({ status, headers, body }: Answer): boolean {
  if (headers['cf-mitigated'] === 'challenge') return true;
  if (body.length > LARGEST_INTERSTITIAL || (status !== 200 && !isRefusal(status))) return false;
  return CHALLENGE_TITLE.test(titleOf(body)) || (status !== 200 && CHALLENGE_MARKUP.test(body.toString('latin1')));
}

/** A refusal that carries a script: an interstitial of an unknown make, or just an error page. A browser can tell. */
export function mayBeInterstitial({ status, headers, body }: Answer): boolean {
  // A site that asks for a pause must get one, and not a visit from the browser.
  if (status === 429 || headers['retry-after'] !== undefined) return false;
  return isRefusal(status) && body.length <= LARGEST_INTERSTITIAL && /<script/i.test(body.toString('latin1'));
}
