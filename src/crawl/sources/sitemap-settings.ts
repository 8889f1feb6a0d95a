import { looksLikeSource } from '../../extract/page-type/address-hints.js';
import type { Definition } from '../../model/definition.js';
import { DAY_MS, MB } from '../../model/units.js';

/** Uncompressed. The protocol allows 50 MB, and some sites go a little over. */
export const MAX_SITEMAP_BYTES: number = 64 * MB;

const DAYS_IN: Record<string, number> = { y: 365, m: 30, d: 1 };

/** Whether a start URL is fetched as a feed or a sitemap. Under the preset, the answer has the last word. */
export function startsAsSitemap({ preset, settings }: Definition, url: string): boolean {
  return settings?.USE_SITEMAP === true || (preset !== undefined && looksLikeSource(url));
}

/** The time that SITEMAP_SINCE stands for: `2y`, `6m` or `30d` before `now`, or a date. */
export function sitemapSince(setting: string | undefined, now: number): number | null {
  if (!setting) return null;
  const [, count, unit = ''] = /^(\d+)([ymd])$/.exec(setting) ?? [];
  const days = DAYS_IN[unit];
  // Whole days, since most entries carry a date without a time.
  return days === undefined ? Date.parse(setting) : (Math.floor(now / DAY_MS) - Number(count) * days) * DAY_MS;
}

/** Whether an answer is a sitemap or an index of them, by its first bytes. */
export function isSitemapBody(body: Buffer): boolean {
  const start = body.toString('utf8', 0, 1024).replace(/<\?[^>]*>|<!--.*?-->/gs, '');
  return /^\s*<(?:\w+:)?(?:urlset|sitemapindex)[\s>]/i.test(start);
}
