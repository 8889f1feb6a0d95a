import type { LookupAddress } from 'node:dns';
import { isIP } from 'node:net';
import { bareHost } from '../../text/web-url.js';
import { addressesOf } from '../fetch/name-lookup.js';

const REMEMBERED_ADDRESSES = 10_000;

/** Most spiders crawl a bare domain or its `www.`, and are spared the list of public suffixes. */
async function registrableDomain(name: string): Promise<string> {
  const plain = /^(?:www\.)?([^.]+\.[^.]+)$/.exec(name)?.[1];
  return plain ?? (await import('./public-suffixes.js')).registrableDomain(name) ?? name;
}

/** Finds a host's site, which is all the hosts that share its registrable domain and an address. */
export class SiteFinder {
  readonly #lookup: (name: string) => Promise<readonly LookupAddress[]>;
  readonly #sites = new Map<string, string>();

  constructor(lookup: (name: string) => Promise<readonly LookupAddress[]> = addressesOf) {
    this.#lookup = lookup;
  }

  /** A name such as `example.com@192.0.2.1`, which other spiders arrive at too. Null for a host with no domain. */
  siteOf(host: string): Promise<string> | null {
    const url = URL.parse(`http://${host}`);
    const name = url === null ? '' : bareHost(url).replace(/\.$/, '');
    return name.includes('.') && !isIP(name) ? this.#find(name) : null;
  }

  async #find(name: string): Promise<string> {
    // Names that only a proxy can resolve are taken to share a server.
    const unknown = [{ address: 'unknown', family: 0 }];
    const [domain, found] = await Promise.all([registrableDomain(name), this.#lookup(name).catch(() => unknown)]);
    const keys = found
      .toSorted((a, b) => a.family - b.family || (a.address < b.address ? -1 : 1))
      .map(({ address }) => `${domain}@${address}`);
    const site = keys.flatMap((key) => this.#sites.get(key) ?? [])[0] ?? keys[0] ?? domain;
    if (this.#sites.size >= REMEMBERED_ADDRESSES) this.#sites.clear();
    for (const key of keys) if (!this.#sites.has(key)) this.#sites.set(key, site);
    return site;
  }
}
