import { isBlank } from '../../model/blank-value.js';
import type { Callback, Definition, Json } from '../../model/definition.js';
import { CUT_SHORT, JSON_ADVICE } from '../../model/source-reasons.js';
import { compileJsonPath } from '../../text/json-path.js';
import { webUrl } from '../../text/web-url.js';
import { grouped, listed, shortened } from '../../text/wording.js';
import { compileDirective } from '../fields/directives.js';
import { withoutArticle } from '../fields/field-source.js';
import { urlCleanerOf } from '../links/clean-url.js';
import type { LinkRule } from '../links/link-rules.js';
import type { FetchedPage, Fields, Link, PageReading, Paging, Visit } from '../page-reader.js';
import { digestOf, listNameOf, nameEntries } from './entry-identity.js';
import { asList, compileJsonFields, type JsonReader } from './json-fields.js';
import { nextInHeader, pagingAfter, whyPagingEnds } from './paging.js';
import { parseAnswer } from './parse-json.js';

export type JsonCallback = (page: FetchedPage, visit: Visit) => PageReading;

const MAX_ENTRIES = 100_000;
const LONGEST_QUOTE = 100;

const isObject = (value: Json): value is Fields => typeof value === 'object' && value !== null && !Array.isArray(value);
const quoted = (value: Json | undefined): string => shortened(JSON.stringify(value), LONGEST_QUOTE);

/** Without `extract`, an entry is its own item. */
const wholeEntry: JsonReader<Fields> = (value) => (isObject(value) ? value : { value });

/** Throws for an answer that reports an error in place of its list. */
function whyNoEntries(document: Json): string {
  const fault = isObject(document) ? (document.error ?? document.errors) : null;
  if (fault && !isBlank(fault)) throw new Error(`the API answered with an error: ${quoted(fault)}`);
  const has = isObject(document)
    ? `whose keys are ${shortened(listed(Object.keys(document)), 2 * LONGEST_QUOTE)}`
    : 'which is itself a list, so leave "items" out';
  return `${JSON_ADVICE}, and json.items finds nothing in it, ${has}`;
}

function compileFollow(source: string | undefined): (document: Json) => { hrefs: string[]; fault?: string } {
  const find = source === undefined ? (): Json => null : compileJsonPath(source);
  return (document) => {
    try {
      const found = asList(find(document)).filter((href) => href !== null && href !== false && !isBlank(href));
      const odd = found.find((href) => typeof href !== 'string');
      const fault = odd === undefined ? undefined : `${CUT_SHORT}json.follow gives ${quoted(odd)}, which is no URL`;
      return { hrefs: found.filter((href) => typeof href === 'string'), fault };
    } catch (error) {
      return { hrefs: [], fault: `${CUT_SHORT}json.follow failed: ${(error as Error).message}` };
    }
  };
}

/** Reads an answer as a list of entries, or as one item where it is an object and the callback names no list. */
export async function compileJsonCallback(
  { json = {}, extract = {} }: Callback,
  definition: Definition,
  rules: readonly LinkRule[],
): Promise<JsonCallback> {
  const { DELTAFETCH_ENABLED: incremental = false, DEPTH_LIMIT } = definition.settings ?? {};
  const hasFields = Object.keys(extract).length > 0;
  const readFields = hasFields ? await compileJsonFields(extract, { compileMarkup: compileDirective }) : wholeEntry;
  const givesItems = hasFields || json.items !== undefined || json.follow === undefined;
  const [findItems, follow] = [compileJsonPath(json.items ?? '@'), compileFollow(json.follow)];
  // A filter may leave many pages in a row without an entry.
  const isFiltered = json.items?.includes('[?') ?? false;
  const clean = urlCleanerOf(definition);
  const ownerOf = (url: string): LinkRule | undefined =>
    rules.find((rule) => rule.visit.callback !== null && rule.matches(url));

  /** An address that another section takes is that section's. Any other is a further page of this list. */
  function linksTo(hrefs: readonly string[], page: FetchedPage, onward: Visit): Link[] {
    const own = ownerOf(page.url);
    const urls = new Set(hrefs.flatMap((href) => webUrl(href, page.url) ?? []).map(clean));
    return [...urls].flatMap((url) => {
      const owner = ownerOf(url);
      if (owner && owner !== own && owner.visit.callback !== onward.callback) return { url, visit: owner.visit };
      return own?.denies(url) ? [] : { url, visit: onward };
    });
  }

  function readItems(document: Json, page: FetchedPage, visit: Visit, { list }: Paging): Partial<PageReading> {
    const source = withoutArticle();
    if (json.items === undefined && json.follow === undefined && isObject(document)) {
      const fields = readFields(document, source);
      const blank = isBlank(fields) ? `every field (${listed(Object.keys(fields))}) is blank` : undefined;
      return { items: [{ ...visit.carried, ...fields }], blank };
    }
    const found = findItems(document);
    if (found === null) {
      const why = whyNoEntries(document);
      // Many APIs leave the list out of their last page.
      return { entries: [], errors: [why], blank: visit.paging ? undefined : why };
    }
    const rows = asList(found).filter((row) => row !== null);
    if (rows.length > MAX_ENTRIES) {
      throw new Error(`the JSON has more than ${grouped(MAX_ENTRIES)} entries; ask the API for smaller pages`);
    }
    const read = rows.map((row) => [{ ...visit.carried, ...readFields(row, source) }, row] as const);
    return { entries: nameEntries(read, { pageUrl: page.url, list, incremental, clean }) };
  }

  return (page, visit) => {
    const document = parseAnswer(page);
    const paging = visit.paging ?? { list: listNameOf(page.url, visit.form), page: 1, digest: null, idle: 0 };
    const found = givesItems ? readItems(document, page, visit, paging) : {};
    const { hrefs, fault } = follow(document);
    const { entries } = found;
    const next = pagingAfter(paging, entries && (entries.length > 0 || !isFiltered) ? digestOf(entries) : null);
    const onward = { callback: visit.callback, follow: visit.follow, carried: visit.carried, paging: next };
    const links = linksTo([...hrefs, nextInHeader(page.link) ?? []].flat(), page, onward);
    const end = links.some((link) => link.visit === onward) ? whyPagingEnds(next, Boolean(DEPTH_LIMIT)) : null;
    return {
      items: [],
      ...found,
      links: links.filter((link) => end === null || link.visit !== onward),
      errors: [fault ?? [], end ?? [], found.errors ?? []].flat(),
    };
  };
}
