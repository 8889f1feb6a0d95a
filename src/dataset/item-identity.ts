// What tells one published item from another. The change feed and `export --all` both go by it.
import { createHash } from 'node:crypto';
import { canonicalUrl } from '../extract/canonical-url.js';
import { withoutLogin } from '../text/web-url.js';
import { parseExactly, quoteLongIntegers, stringifyExactly } from './exact-json.js';
import { parseItem } from './queries/item-batches.js';

type Item = Readonly<Record<string, unknown>>;

/** Such as `scraped_at` and `crawlTime`, which differ in every crawl. */
const TIME_OF_CRAWL = /^_?(?:scrap|crawl|extract|fetch|retriev|download)(?:e|ed|ing)?_?(?:at|on|time|timestamp|date)$/i;

/** For comparing: a long integer keeps its digits, as text. */
export function comparableItem(line: string): Item | null {
  return parseItem(quoteLongIntegers(line));
}

export function contentDigest(item: Item): string {
  const names = Object.keys(item).filter((name) => !TIME_OF_CRAWL.test(name));
  const fields = names.sort().map((name) => [name, item[name]]);
  return createHash('sha256').update(JSON.stringify(fields)).digest('base64url').slice(0, 22);
}

/** Null for an item that has none of the fields. `7` and `"7"` are one value. */
export function fieldsKey(item: Item, idFields: readonly string[]): string | null {
  const values = idFields.map((name) => {
    const value = Object.hasOwn(item, name) ? item[name] : null;
    return value === '' ? null : typeof value === 'number' ? String(value) : value;
  });
  return values.some((value) => value !== null) ? JSON.stringify(values) : null;
}

export function itemUrl(item: Item): string | null {
  return typeof item.url === 'string' && item.url !== '' ? item.url : null;
}

/** An address with a fragment names a part of a page, which the page's record does not stand for. */
export function namesPage(url: string | null): url is string {
  return url !== null && !url.includes('#');
}

/** The address that an item published under `url` has today. */
export function presentUrl(url: string, record: { readonly url: string }): string {
  const present = withoutLogin(record.url);
  return present === url || canonicalUrl(present) === canonicalUrl(url) ? url : present;
}

export function withFields(line: string, fields: Item): string {
  return stringifyExactly({ ...(parseExactly(line) as Item), ...fields });
}
