// A site's address as people type it, and the spider's name that it gives.
import { isIP } from 'node:net';
import { UserError } from '../errors/user-error.js';
import { bareHost } from '../text/web-url.js';
import { quoted } from './problem.js';

const MAX_NAME_LENGTH = 80;

function isLocal(url: URL): boolean {
  return url.hostname === 'localhost' || isIP(bareHost(url)) !== 0;
}

/** A URL, or a bare host name as people type it. */
export function siteUrl(typed: string): URL {
  const text = typed.trim();
  const hasScheme = /^[a-z][a-z\d+.-]*:\/\//i.test(text);
  const address = hasScheme ? text : `https://${text}`;
  const url = URL.canParse(address) && !/\s/.test(text) ? new URL(address) : null;
  const isHost = url && /^(?:[\w-]+(?:\.[\w-]+)*\.?|\[.*\])$/.test(url.hostname);
  const isBareSite = url && !url.username && (url.hostname.includes('.') || isLocal(url));
  if (!url || !isHost || !/^https?:$/.test(url.protocol) || !(hasScheme || isBareSite)) {
    throw new UserError(`${quoted(typed)} is not a web address; write it like https://news.example/ or news.example`);
  }
  const site = !hasScheme && isLocal(url) ? new URL(`http://${text}`) : url;
  site.hash = '';
  return site;
}

export function domainOf(url: URL): string {
  return url.hostname.replace(/^www\.(?=.*\.)/, '');
}

/** The folder that the address names: '' for a whole site. */
export function partOf(url: URL): string {
  return url.pathname.replace(/\/(?:[^/]*\.\w{2,5})?$/, '');
}

export function siteName(url: URL): string {
  const words = `${domainOf(url)} ${url.port} ${partOf(url)}`.toLowerCase().match(/[a-z\d][a-z\d-]*/g) ?? ['site'];
  return words.join('_').slice(0, MAX_NAME_LENGTH);
}
