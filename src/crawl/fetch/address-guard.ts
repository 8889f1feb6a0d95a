import { isIP, isIPv6, type LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';
import type { Definition } from '../../model/definition.js';
import { bareHost } from '../../text/web-url.js';
import { FetchError, failure } from './failure.js';
import { lookupName } from './name-lookup.js';
import { ownSites } from './own-sites.js';

export const PRIVATE_REMEDY = 'set ALLOW_PRIVATE_ADDRESSES to crawl it';

/** Everything but an ordinary internet address. An IPv4 address wrapped in IPv6 is judged as itself. */
export function isPrivateAddress(address: string): boolean {
  const parsed = ipaddr.process(address.replace(/%.*/, ''));
  if (parsed instanceof ipaddr.IPv4) return parsed.range() !== 'unicast';
  const bytes = parsed.toByteArray();
  if (parsed.match(ipaddr.IPv6.parse('64:ff9b::'), 96)) return isPrivateAddress(bytes.slice(12).join('.'));
  return parsed.range() !== 'unicast' || !parsed.match(ipaddr.IPv6.parse('2000::'), 3);
}

export function isSpelledPrivate(host: string): boolean {
  return isIP(host) ? isPrivateAddress(host) : /(^|\.)localhost\.?$/.test(host);
}

export function hostsWrittenIn(definition: Definition): string[] {
  const extras = (definition.extraUrls ?? []).flatMap((url) => URL.parse(url) ?? []);
  const domains = (definition.allowed_domains ?? [])
    .map((domain) => `http://${isIPv6(domain) ? `[${domain}]` : domain}`)
    .filter((url) => URL.canParse(url))
    .map((url) => new URL(url));
  return [...ownSites(definition), ...extras, ...domains].map(bareHost);
}

function refusal(host: string, address: string): FetchError {
  const what = host === address ? `${host} is a private address` : `${host} leads to the private address ${address}`;
  return new FetchError(failure('private-address', `${what}; ${PRIVATE_REMEDY}`));
}

/** Keeps links and redirects from reaching this machine or its network. Hosts are as `bareHost` gives them. */
export class AddressGuard {
  readonly #allowsAll: boolean;
  readonly #exempt: ReadonlySet<string>;
  readonly #resolve: LookupFunction;

  constructor(definition: Definition, resolve: LookupFunction = lookupName) {
    this.#allowsAll = definition.settings?.ALLOW_PRIVATE_ADDRESSES === true;
    this.#exempt = new Set([...new Set(hostsWrittenIn(definition))].filter(isSpelledPrivate));
    this.#resolve = resolve;
  }

  /** Sockets look up no literal address, so each request passes here first. */
  checkSpelling(host: string): void {
    if (!this.#allows(host) && isSpelledPrivate(host)) throw refusal(host, host);
  }

  /** The socket connects to the very addresses that were checked, so a second DNS answer cannot slip past. */
  readonly lookup: LookupFunction = (host, options, callback) => {
    this.#resolve(host, options, (error, found, family) => {
      if (error || this.#allows(host)) return callback(error, found, family);
      const addresses = typeof found === 'string' ? [found] : found.map(({ address }) => address);
      const forbidden = addresses.find(isPrivateAddress);
      callback(forbidden === undefined ? null : refusal(host, forbidden), found, family);
    });
  };

  /** A name that does not resolve here is left to the proxy, which may be the only way to DNS. */
  async checkBeforeProxy(host: string): Promise<void> {
    if (this.#allows(host)) return;
    this.checkSpelling(host);
    const error = await new Promise((resolve) => this.lookup(host, { all: true }, resolve));
    if (error instanceof FetchError) throw error;
  }

  #allows(host: string): boolean {
    return this.#allowsAll || this.#exempt.has(host);
  }
}
