import { contentOfItems, type PageContent } from '../../dataset/pages/page-content.js';
import type { FetchedPage, PageReader, Visit } from '../../extract/page-reader.js';
import type { Definition } from '../../model/definition.js';
import type { ListOrder } from '../../model/page-lists.js';
import { primaryLanguage } from '../../text/language.js';

const NO_VISIT: Visit = { callback: null, follow: false };
const LANGUAGE_SAMPLE = { least: 60, most: 2000 };

type ContentReader = (page: FetchedPage) => PageContent;

/** As the spider would read the page if it were a start URL. */
async function spiderReader(definition: Definition): Promise<ContentReader> {
  const reader = await (await import('../../extract/create-page-reader.js')).createPageReader(definition);
  const { readContent } = await import('./read-content.js');
  return (page) => {
    const { callback } = reader.visitForStartUrl(page.url);
    if (callback === null) return readContent(page);
    const { items, errors } = reader.read(page, { callback, follow: false });
    if (items.length === 0) throw new Error(errors[0] ?? `${definition.name} finds no item on the page`);
    return contentOfItems(items);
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

async function contentReader(definition: Definition, list: ListOrder): Promise<ContentReader> {
  if (list.api !== null) return (await import('./rag-server.js')).readReply;
  return list.spider === null ? listedPageReader(list.languages.length > 0) : spiderReader(definition);
}

/** Gives each page one item, its PageContent, and no links. It throws for a page that has no content. */
export async function createListReader(definition: Definition, list: ListOrder): Promise<PageReader> {
  const read = await contentReader(definition, list);
  return {
    visitForStartUrl: () => NO_VISIT,
    visitForSitemapEntry: () => null,
    read: (page) => ({ links: [], items: [{ ...read(page) }], errors: [] }),
  };
}
