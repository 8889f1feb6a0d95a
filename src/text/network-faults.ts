// Our crawler, Chromium, Scrapy, curl and other programs each have their own words for the same fault of a network.
import { portOf } from './web-url.js';

const NAMED_FAULTS: readonly (readonly [name: string, signs: RegExp])[] = [
  ['connection refused', /connection[ _]?(?:was )?refused|ECONNREFUSED/i],
  [
    'host name not resolved',
    /DNS ?lookup|ENOTFOUND|EAI_AGAIN|(?:could not|cannot|unable to) ?resolve ?host|name or service not known|name resolution|NAME_NOT_RESOLVED/i,
  ],
  ['network unreachable', /network is unreachable|no route to (?:the )?host|NoRouteError|E(?:NET|HOST)UNREACH/i],
  ['connection timed out', /connection timed out|TCPTimedOutError|ETIMEDOUT/i],
];
/** A proxy with no way out answers 502, 503 or 504 in the site's place. */
const OTHER_FAULTS =
  /\bHTTP 50[234]\b|ECONNRESET|ENETDOWN|socket hang up|fetch failed|no complete answer within|the proxy \S+ answered 5|net::ERR_(?:CONNECTION|TUNNEL|PROXY|INTERNET|ADDRESS|NETWORK|TIMED_OUT|EMPTY)|Connection(?:Error|Lost|Done|ResetError)|ConnectError|ConnectTimeout|Response(?:NeverReceived|Failed)|Download(?:Timeout|Failed)Error|^TimeoutError|timeout caused connection failure|took longer than|TunnelError|CONNECT tunnel|RemoteDisconnected|connection reset|failed to connect|empty reply from server/i;
const PROXY_FAULTS =
  /the proxy \S+ (?:failed|answered 407)|(?:unable to|cannot) connect to proxy|could not resolve proxy|'status': 407/i;

export function nameOfNetworkFault(text: string): string | undefined {
  return NAMED_FAULTS.find(([, signs]) => signs.test(text))?.[0];
}

/** Whether the proxy itself failed, rather than the site behind it. */
export function isProxyFault(text: string): boolean {
  return PROXY_FAULTS.test(text);
}

/** Whether an outage of our own network would give this fault. A site that is down gives it too. */
export function isNetworkFault(text: string): boolean {
  return nameOfNetworkFault(text) !== undefined || isProxyFault(text) || OTHER_FAULTS.test(text);
}

export function hostAndPort(address: string | undefined): string | undefined {
  const url = URL.canParse(address ?? '') ? new URL(address ?? '') : null;
  return url ? `${url.hostname}:${portOf(url)}` : undefined;
}
