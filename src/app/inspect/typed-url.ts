import { UserError } from '../../errors/user-error.js';
import { quoted } from '../../spiders/problem.js';
import { siteUrl } from '../../spiders/site-address.js';

/** A URL, a bare host name, or a path on the site of `base`. */
export function typedUrl(typed: string, base: string | undefined): string {
  const text = typed.trim();
  if (!text.startsWith('/')) return siteUrl(text.includes('://') ? text.replaceAll(' ', '%20') : text).href;
  const url = URL.parse(text, base);
  if (!url) throw new UserError(`${quoted(typed)} is only a path, and the spider has no start URL; give the whole URL`);
  return siteUrl(url.href).href;
}
