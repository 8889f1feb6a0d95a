// What a caller of the API may not do to a spider, whatever its key: these are the operator's to decide.
import { hostsWrittenIn, isSpelledPrivate } from '../../crawl/fetch/address-guard.js';
import { ownSites } from '../../crawl/fetch/own-sites.js';
import { asSent, definitionHeaders, mayBeSecret } from '../../crawl/fetch/request-headers.js';
import type { Definition, Settings } from '../../model/definition.js';
import { withProjectDefaults } from '../../spiders/project-defaults.js';
import { bareHost } from '../../text/web-url.js';
import { CrawlerError, refusal } from './crawler-error.js';
import type { DefinedCrawler } from './find-crawler.js';
import { changeOfAddition } from './operator-keys.js';

const NEEDS_FLAG = 'the server would have to be started with --allow-private';
const FIXED_SITE = /^https?:\/\/[^/\\?#{}\s]+(?:[/?#]|$)/i;

/** `definition` is the operator's, with the project's defaults. */
function checkHosts(definition: Definition, hosts: readonly string[]): void {
  const named = new Set(hostsWrittenIn(definition));
  for (const host of hosts.filter((one) => !named.has(one))) {
    if (isSpelledPrivate(host)) {
      throw new CrawlerError('private_address', `${host} is a private address; ${NEEDS_FLAG}`);
    }
    // Such a crawler does not look where a name leads.
    if (definition.settings?.ALLOW_PRIVATE_ADDRESSES) {
      const why = `${host} is new to a spider that has ALLOW_PRIVATE_ADDRESSES, and might lead to a private address`;
      throw new CrawlerError('private_address', `${why}; ${NEEDS_FLAG}`);
    }
  }
}

/** A public name that resolves to a private address is left to the crawler, which checks as it connects. */
export function checkPublicUrls({ definition, defaults }: DefinedCrawler, urls: readonly string[]): void {
  const hosts = urls.map((url) => bareHost(new URL(url)));
  checkHosts(withProjectDefaults(definition, defaults), hosts);
}

/** Hosts that come out of variables could be neither listed nor checked. */
function checkTemplates(before: Definition, after: Definition): void {
  const known = new Set(before.settings?.GENERATED_URLS?.map((template) => JSON.stringify(template)));
  for (const [index, template] of (after.settings?.GENERATED_URLS ?? []).entries()) {
    // Each is known once, so that copies of it cannot multiply the work.
    if (known.delete(JSON.stringify(template)) || FIXED_SITE.test(template.template)) continue;
    const message = 'has a variable before its path; over the API, spell out the scheme, host and port';
    throw refusal('forbidden_change', ['settings', 'GENERATED_URLS', index, 'template'], message);
  }
}

function checkNetwork(before: Definition, after: Definition): void {
  const [old, now] = [before.settings ?? {}, after.settings ?? {}];
  if (now.ALLOW_PRIVATE_ADDRESSES && !old.ALLOW_PRIVATE_ADDRESSES) {
    throw refusal('private_address', ['settings', 'ALLOW_PRIVATE_ADDRESSES'], `cannot be turned on; ${NEEDS_FLAG}`);
  }
  if (now.PROXY_TYPE !== old.PROXY_TYPE) {
    throw refusal('private_address', ['settings', 'PROXY_TYPE'], `may lead into a private network; ${NEEDS_FLAG}`);
  }
  checkHosts(before, hostsWrittenIn(after));
}

function secretHeaderValues(settings: Settings = {}): string[] {
  const headers = Object.entries(settings.DEFAULT_REQUEST_HEADERS ?? {});
  return headers.filter(([name]) => mayBeSecret(name)).map(([, value]) => asSent(value));
}

/** The project's count even while the spider overrides them, since a later patch could drop the override. */
function checkSecrets(before: Definition, after: Definition, defaults: Settings | undefined): void {
  const secrets = new Set([...secretHeaderValues(before.settings), ...secretHeaderValues(defaults)]);
  if (secrets.size === 0) return;
  const [sentBefore, sentAfter] = [definitionHeaders(before), definitionHeaders(after)];
  for (const origin of new Set(ownSites(after).map((site) => site.origin))) {
    const had = new Set(Object.values(sentBefore(new URL(origin))));
    const headers = Object.entries(sentAfter(new URL(origin)));
    const [name] = headers.find(([, value]) => secrets.has(value) && !had.has(value)) ?? [];
    if (name === undefined) continue;
    const message = `${origin} would be sent the secret header ${name}; give settings a DEFAULT_REQUEST_HEADERS without it, or make this change on the server`;
    throw refusal('forbidden_change', ['startUrls'], message);
  }
}

/** Throws unless the spider may go from its definition to `patched`. */
export function checkChange(crawler: DefinedCrawler, patched: Definition, allowPrivate: boolean): void {
  const { definition, defaults } = crawler;
  const forbidden = crawler.isAddition ? changeOfAddition(definition, patched) : undefined;
  if (forbidden) throw refusal('forbidden_change', forbidden.path, forbidden.message);
  const [before, after] = [withProjectDefaults(definition, defaults), withProjectDefaults(patched, defaults)];
  checkTemplates(before, after);
  if (!allowPrivate) checkNetwork(before, after);
  checkSecrets(before, after, defaults.settings);
}
