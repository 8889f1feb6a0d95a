import { contentOfItems, type PageContent } from '../../dataset/pages/page-content.js';
import type { FetchedPage, Fields, PageReader, Visit } from '../../extract/page-reader.js';
import type { Definition } from '../../model/definition.js';
import type { ListOrder } from '../../model/page-lists.js';
import { primaryLanguage } from '../../text/language.js';
import { visitOfRecord } from '../revisit/record-visit.js';
import type { RecrawlRecord } from './recrawl-record.js';

const NO_VISIT: Visit = { callback: null, follow: false };
const LANGUAGE_SAMPLE = { least: 60, most: 2000 };

/** A spider's page comes with the items that its content was made of. */
export type ReadPage = PageContent & { readonly items?: Fields[] };
type ContentReader = (page: FetchedPage) => ReadPage;

/** As the spider last read the page, or else as it would a start URL or a sitemap's entry. */
async function spiderReader(definition: Definition, record?: RecrawlRecord): Promise<ContentReader> {
  const reader = await (await import('../../extract/create-page-reader.js')).createPageReader(definition);
  const { readContent } = await import('./read-content.js');
  return (page) => {
    const known = record?.behind(page.url) ?? { url: page.url, visit: null, recipe: null };
    const visit = visitOfRecord(known, record?.recipe, definition, reader) ?? reader.visitForStartUrl(page.url);
    if (visit.callback === null || page.pdf?.fault) return readContent(page);
    const scrutiny = definition.settings?.KEEP_JUNK ? undefined : { askedUrl: page.url, isStart: false };
    const { items, errors, junk, blank, pending } = reader.read(page, { ...visit, follow: false }, scrutiny);
    if (pending)
      throw new Error('only a crawl fills an ajax_nested_list; have it read the page again with crawlctl forget');
    if (junk) throw new Error(`it is a wall or an error page: ${junk}`);
    if (items.length === 0 || blank)
      throw new Error(errors[0] ?? blank ?? `${definition.name} finds no item on the page`);
    return { ...contentOfItems(items), items: [...items] };
  };
}

async function listedPageReader(guessesLanguage: boolean): Promise<ContentReader> {
  const { readContent } = await import('./read-content.js');
  if (!guessesLanguage) return readContent;
  const { franc } = await import('franc-min');
  return (page) => {
    const content = readContent(page);
    if (content.language !== null) return content;
    const guess = franc(content.text.slice(0, LANGUAGE_SAMPLE.most), { minLength: LANGUAGE_SAMPLE.least });
    return { ...content, language: primaryLanguage(guess) };
  };
}

async function contentReader(definition: Definition, list: ListOrder, record?: RecrawlRecord): Promise<ContentReader> {
  if (list.api !== null) return (await import('./rag-server.js')).readReply;
  return list.spider === null ? listedPageReader(list.languages.length > 0) : spiderReader(definition, record);
}

/** Gives each page one item, its PageContent, and no links. It throws for a page that has no content. */
export async function createListReader(
  definition: Definition,
  list: ListOrder,
  record?: RecrawlRecord,
): Promise<PageReader> {
  const read = await contentReader(definition, list, record);
  return {
    visitForStartUrl: () => NO_VISIT,
    visitForSitemapEntry: () => null,
    visitForRedirect: () => NO_VISIT,
    read: (page) => ({ links: [], items: [{ ...read(page) }], errors: [] }),
  };
}
