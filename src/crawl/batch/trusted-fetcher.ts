import type { Definition } from '../../model/definition.js';
import type { CookieStore } from '../fetch/cookie-store.js';
import { createFetcher } from '../fetch/create-fetcher.js';
import type { PageSource } from '../fetch/fetcher.js';
import { locationOf } from '../frontier/redirects.js';

/** Plain HTTP without the address guard. Its sockets are its own, so a guarded request never reuses one. */
export function unguardedFetcher(definition: Definition, cookies: CookieStore, over: AbortSignal): PageSource {
  const open = { ALLOW_PRIVATE_ADDRESSES: true, BROWSER_ENABLED: false, CLOUDFLARE_ENABLED: false };
  const noBrowser = { cookies, waitForTurn: async () => {}, mayVisit: async () => false, log: () => {} };
  const fetcher = createFetcher({ ...definition, settings: { ...definition.settings, ...open } }, noBrowser);
  over.addEventListener('abort', () => void fetcher.close());
  return fetcher;
}

/** Lets past the guard the robots.txt of a listed host, and where that redirects within the host. */
export function withListedRobots(
  guarded: PageSource,
  open: PageSource,
  isListed: (host: string) => boolean,
): PageSource {
  const hops = new Set<string>();
  return {
    async fetch(request) {
      const { host, origin } = new URL(request.url);
      const isTrusted = hops.has(request.url) || (request.url === `${origin}/robots.txt` && isListed(host));
      if (!isTrusted) return guarded.fetch(request);
      const answer = await open.fetch(request);
      const next = answer.ok ? locationOf(answer) : null;
      if (next !== null && new URL(next).host === host) hops.add(next);
      return answer;
    },
  };
}
