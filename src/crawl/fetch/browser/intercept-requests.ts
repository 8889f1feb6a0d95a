import type { CDPSession } from 'playwright-core';
import type { Definition } from '../../../model/definition.js';
import { definitionHeaders, type HeaderMap, joinCookies } from '../request-headers.js';
import type { GuardProxy } from './guard-proxy.js';
import type { Tab } from './tab.js';

interface PausedRequest {
  readonly requestId: string;
  readonly request: { readonly url: string; readonly headers: HeaderMap };
  readonly frameId: string;
  readonly resourceType: string;
  readonly networkId?: string;
  readonly responseStatusCode?: number;
  readonly responseErrorReason?: string;
  readonly responseHeaders?: readonly { name: string; value: string }[];
}

function lowerCased(entries: readonly (readonly [string, string])[]): HeaderMap {
  return Object.fromEntries(entries.map(([name, value]) => [name.toLowerCase(), value]));
}

/**
 * Holds each request of the whole browser until the current visit admits it. Playwright's own routing would miss
 * the hops of a redirect, carry added headers along them, and turn the cache off.
 */
export async function interceptRequests(
  session: CDPSession,
  definition: Definition,
  login: GuardProxy['login'],
  currentTab: () => Tab | undefined,
): Promise<void> {
  const headersFor = definitionHeaders(definition);

  function headersOf({ url, headers }: PausedRequest['request'], asked: string): { name: string; value: string }[] {
    const target = new URL(url);
    // The browser is never given a URL's password, which it would show to the page's scripts.
    const { username, password, origin } = new URL(asked);
    if (origin === target.origin) Object.assign(target, { username, password });
    const own = lowerCased(Object.entries(headers));
    const { accept: _forPagesOnly, cookie, ...added } = headersFor(target);
    const merged = { ...own, ...added, ...(cookie && { cookie: joinCookies(cookie, own.cookie ?? '') }) };
    return Object.entries(merged).map(([name, value]) => ({ name, value }));
  }

  async function rule(paused: PausedRequest): Promise<boolean> {
    const { requestId, request, resourceType, responseStatusCode, responseHeaders = [] } = paused;
    const tab = currentTab();
    const traffic = tab?.traffic;
    if (traffic === undefined) return false;
    const isMain = resourceType === 'Document' && paused.frameId === tab?.frameId;
    if (responseStatusCode !== undefined || paused.responseErrorReason !== undefined) {
      const { 'set-cookie': _secret, ...headers } = lowerCased(responseHeaders.map(({ name, value }) => [name, value]));
      const isCurrent = isMain && paused.networkId === traffic.document?.networkId;
      if (isCurrent && responseStatusCode !== undefined) traffic.noteAnswer(responseStatusCode, headers);
      if (traffic.signal.aborted) return false;
      await session.send('Fetch.continueRequest', { requestId });
      return true;
    }
    const url = new URL(request.url);
    if (isMain) await traffic.admitDocument(url, paused.networkId);
    else if (!(await traffic.admitResource(url, resourceType))) return false;
    const headers = headersOf(request, traffic.asked);
    await session.send('Fetch.continueRequest', { requestId, headers, interceptResponse: isMain });
    return true;
  }

  // A request may be gone, with its page or its browser, by the time its answer is sent.
  const ignore = (): undefined => undefined;
  session.on('Fetch.requestPaused', async (paused) => {
    if (await rule(paused).catch(ignore)) return;
    await session.send('Fetch.failRequest', { requestId: paused.requestId, errorReason: 'Aborted' }).catch(ignore);
  });
  session.on('Fetch.authRequired', ({ requestId, authChallenge }) => {
    const authChallengeResponse =
      authChallenge.source === 'Proxy'
        ? ({ response: 'ProvideCredentials', ...login } as const)
        : ({ response: 'CancelAuth' } as const);
    session.send('Fetch.continueWithAuth', { requestId, authChallengeResponse }).catch(ignore);
  });
  await session.send('Fetch.enable', { patterns: [{ urlPattern: 'http*' }], handleAuthRequests: true });
}
