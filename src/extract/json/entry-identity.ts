// An entry moves from page to page as its list grows, so it is known by its own address, its id or its content.
import { createHash } from 'node:crypto';
import { isBlank } from '../../model/blank-value.js';
import type { Json } from '../../model/definition.js';
import { marked } from '../../text/url-marks.js';
import { webUrl, withoutLogin } from '../../text/web-url.js';
import type { Entry, Fields, ListName } from '../page-reader.js';

/** These choose a page only with a small number: `start` may also be a date, and `size` a shirt's. */
const PAGE_NUMBER =
  /^(?:p|pg|pn|paged|_?page(?:[_-]?(?:no|num|number|index|size))?|page\[\w+\]|per[_-]?page|_?limit|size|rows|offset|skip|\$(?:skip|top)|_?start(?:[_-]?(?:index|at))?)=\d{1,7}$/i;
const CURSOR = /^(?:page[_-]?token|(?:next[_-]?)?cursor|continuation)$/i;
const ID_NAMES = ['id', 'ID', 'Id', '_id', 'uuid', 'objectID', 'guid'];
const LONGEST_ID = 100;

export const digestOf = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16);

const unpaged = (query: string): string =>
  new URLSearchParams(
    [...new URLSearchParams(query)].filter(
      ([name, value]) => !PAGE_NUMBER.test(`${name}=${value}`) && !CURSOR.test(name),
    ),
  ).toString();

export function listNameOf(address: string, form = ''): ListName {
  const url = new URL(address);
  url.hash = '';
  url.search = unpaged(url.search);
  url.pathname = url.pathname.replace(/\/page\/\d+(?=\/?$)/, '');
  return { url: url.href, form: unpaged(form) ? digestOf(unpaged(form)) : undefined };
}

function idOf(fields: Fields, raw: Json): string | undefined {
  const given = [fields.id, ...ID_NAMES.map((name) => (raw as Fields | null)?.[name])];
  const id = given.find((value) => typeof value === 'number' || (typeof value === 'string' && !isBlank(value)));
  if (id === undefined) return undefined;
  return String(id).length > LONGEST_ID ? digestOf(id) : encodeURIComponent(String(id).toWellFormed());
}

export interface EntryContext {
  readonly pageUrl: string;
  readonly list: ListName;
  /** What the definition does not extract, such as a count of views, must then not make an entry new. */
  readonly incremental: boolean;
  clean(url: string): string;
}

function entryOf(fields: Fields, raw: Json, context: EntryContext): Entry & { readonly isNamed: boolean } {
  const { pageUrl, list, incremental, clean } = context;
  const id = idOf(fields, raw);
  const own = typeof fields.url === 'string' && !isBlank(fields.url) ? webUrl(fields.url, pageUrl) : null;
  if (own !== null) {
    const { hash } = new URL(fields.url as string, pageUrl);
    const address = withoutLogin(clean(own));
    const name = marked(address, 'entry', id ?? encodeURIComponent(hash.slice(1)));
    return { name, fields: { ...fields, url: address + hash }, isNamed: true };
  }
  const key = id ?? digestOf(incremental ? fields : raw);
  const { url, ...others } = fields;
  const name = marked(clean(list.url), 'entry', list.form ? `${list.form}:${key}` : key);
  return { name, fields: isBlank(url ?? null) ? others : fields, isNamed: id !== undefined };
}

/** Each with a name of its own. Entries that share an id or an address are all kept, unless they are just the same. */
export function nameEntries(read: readonly (readonly [Fields, Json])[], context: EntryContext): Entry[] {
  const named = new Map<string, Entry>();
  const repeats = new Map<string, number>();
  for (const [fields, raw] of read) {
    const { isNamed, ...entry } = entryOf(fields, raw, context);
    const count = repeats.get(entry.name) ?? 0;
    repeats.set(entry.name, count + 1);
    const digest = count > 0 && isNamed ? digestOf(entry.fields) : null;
    if (digest !== null && digest === digestOf(named.get(entry.name)?.fields)) continue;
    const name = count === 0 ? entry.name : `${entry.name}~${digest ?? count}`;
    named.set(name, { ...entry, name });
  }
  return [...named.values()];
}

/** Whether two entries of one name are two things, and not one whose count of views has moved between two pages. */
export function areDistinct(one: Fields, other: Fields): boolean {
  const names = Object.keys(one).filter((name) => name !== 'id' && name !== 'url');
  const differing = names.filter((name) => JSON.stringify(one[name]) !== JSON.stringify(other[name]));
  return differing.length > 0 && differing.length * 2 >= names.length;
}
