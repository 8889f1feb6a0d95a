import { validateHeaderName, validateHeaderValue } from 'node:http';
import { unescape as percentDecode } from 'node:querystring';
import { UserError } from '../../errors/user-error.js';
import type { Definition } from '../../model/definition.js';
import { printable } from '../../text/printable.js';
import { ownSites } from './own-sites.js';

export type HeaderMap = Record<string, string>;

// Any header outside this list may be a key to the site, whatever its name.
const HARMLESS = /^(accept|accept-language|accept-charset|cache-control|pragma|dnt|from|upgrade-insecure-requests)$/;
// These describe the connection, so a value pasted from a browser would only break it.
const SET_BY_CRAWLER = /^(user-agent|accept-encoding|connection|content-length|transfer-encoding|te|upgrade|proxy-.*)$/;

export function mayBeSecret(header: string): boolean {
  const name = header.trim().toLowerCase();
  return !HARMLESS.test(name) && name !== 'user-agent';
}

export function basicAuthorization(url: URL): string | undefined {
  if (url.username === '' && url.password === '') return undefined;
  return `Basic ${Buffer.from(`${percentDecode(url.username)}:${percentDecode(url.password)}`).toString('base64')}`;
}

/** A header's value as Node must be given it to send UTF-8. */
export function asSent(text: string): string {
  return Buffer.from(text.trim()).toString('latin1');
}

/** `asSent`, or a UserError for a header that cannot be sent. */
export function headerValue(name: string, text: string): string {
  const value = asSent(text);
  try {
    validateHeaderName(name);
    validateHeaderValue(name, value);
  } catch {
    throw new UserError(
      `The request header "${printable(name)}" cannot be sent: take spaces and colons out of its name, and line breaks out of its value`,
    );
  }
  return value;
}

/** A site's own origin, its twin with or without www, and the https form of both. Never the http form. */
function originsOf(site: URL): string[] {
  const twin = site.host.startsWith('www.') ? site.host.slice('www.'.length) : `www.${site.host}`;
  return [site.host, twin].flatMap((host) => [`${site.protocol}//${host}`, `https://${host}`]);
}

/** Decides which of a definition's headers a URL may see. Names are in lower case. */
export function definitionHeaders(definition: Definition): (url: URL) => Readonly<HeaderMap> {
  const given = Object.entries(definition.settings?.DEFAULT_REQUEST_HEADERS ?? {})
    .map(([name, value]) => [name.trim().toLowerCase(), headerValue(name.trim(), value)] as const)
    .filter(([name]) => !SET_BY_CRAWLER.test(name));
  const forOwnSites = Object.fromEntries(given);
  const forOthers = Object.fromEntries(given.filter(([name]) => HARMLESS.test(name)));
  const byOrigin = new Map<string, HeaderMap>();
  for (const site of ownSites(definition)) {
    const authorization = basicAuthorization(site);
    for (const origin of originsOf(site)) {
      if (authorization !== undefined) byOrigin.set(origin, { ...forOwnSites, authorization });
      else if (!byOrigin.has(origin)) byOrigin.set(origin, forOwnSites);
    }
  }
  return (url) => {
    const headers = byOrigin.get(url.origin) ?? forOthers;
    const authorization = basicAuthorization(url);
    return authorization === undefined ? headers : { ...headers, authorization };
  };
}

/** A cookie that the site has set since replaces the definition's cookie of that name. */
export function joinCookies(given: string | undefined, stored: string): string {
  if (given === undefined) return stored;
  const nameOf = (pair: string): string | undefined => pair.split('=', 1)[0];
  const newer = stored === '' ? [] : stored.split('; ');
  const replaced = new Set(newer.map(nameOf));
  return [...given.split(/;\s*/).filter((pair) => pair !== '' && !replaced.has(nameOf(pair))), ...newer].join('; ');
}
