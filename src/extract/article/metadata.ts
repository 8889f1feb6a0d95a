import { casual } from 'chrono-node/en';
import type { PageNode } from '../../markup/page-tree.js';
import { alongAxis } from '../../markup/selectors/axes.js';
import { parseWrittenDate } from '../dates/written-date.js';
import { detached } from '../detached.js';
import { createLinkResolver, withoutFragment } from '../links/link-resolver.js';
import type { ParsedPage } from '../parse-page.js';
import { readLinkedData } from './linked-data.js';

export interface Metadata {
  readonly title: string | null;
  /** Several are joined by commas. */
  readonly author: string | null;
  /** ISO 8601, with the page's own offset if it gives one. */
  readonly publishedDate: string | null;
  readonly description: string | null;
  readonly siteName: string | null;
  readonly topImage: string | null;
  /** As the page declares it, such as `en-GB`. */
  readonly language: string | null;
  /** Absolute, without a fragment. It is what the page says, which may be wrong. */
  readonly canonicalUrl: string | null;
  readonly modifiedDate: string | null;
  readonly tags: readonly string[];
}

const MAX_CANDIDATES = 20;
const MAX_LENGTH = 2000;
const MAX_NAME_LENGTH = 150;
const AUTHOR_METAS =
  'author article:author og:article:author parsely-author sailthru.author dc.creator dcterms.creator citation_author byl';
const DATE_METAS = `article:published_time og:article:published_time og:published_time article:published parsely-pub-date
  sailthru.date citation_publication_date citation_date dc.date.issued dcterms.issued dc.date dcterms.date
  dcterms.created pubdate publishdate publish-date publish_date published_time date`;
const BYLINE_CLASS = /(?:^|\s)(?:(?:article|post|entry)[-_]+)?(?:byline|author)(?:[-_]+name)?(?:\s|$)/;
const TITLE_SEPARATOR = / (?:[|\-–—·•»/]|::) /g;

function tidy(text: string | null | undefined): string | null {
  const tidied = text?.trim().slice(0, MAX_LENGTH).replace(/\s+/g, ' ');
  return tidied ? detached(tidied) : null;
}

const firstOf = (texts: readonly (string | null | undefined)[]): string | null =>
  tidy(texts.find((text) => text?.trim()));

/** The contents of the first of these names that the page has. */
function metaReader(elements: readonly PageNode[]): (names: string) => string[] {
  const contents = new Map<string, string[]>();
  for (const meta of elements.filter(({ name }) => name === 'meta')) {
    const content = meta.attribute('content')?.trim();
    for (const key of ['property', 'name', 'http-equiv']) {
      const name = meta.attribute(key)?.toLowerCase();
      if (name && content) contents.set(name, [...(contents.get(name) ?? []), content].slice(0, MAX_CANDIDATES));
    }
  }
  return (names) =>
    names
      .split(/\s+/)
      .map((name) => contents.get(name))
      .find(Boolean) ?? [];
}

const hasProperty = (node: PageNode, property: string): boolean =>
  node.attribute('itemprop')?.split(' ').includes(property) ?? false;

function isOfOtherItem(node: PageNode): boolean {
  const [item] = alongAxis(node, 'ancestor', (one) => one.attribute('itemtype') !== undefined, 1);
  return /Comment|ImageObject|ListItem/.test(item?.attribute('itemtype') ?? '');
}

function microdata(elements: readonly PageNode[], property: string): string[] {
  const holder = elements.find((node) => hasProperty(node, property) && !isOfOtherItem(node));
  if (!holder) return [];
  const [node = holder] = alongAxis(holder, 'descendant', (one) => hasProperty(one, 'name'), 1);
  return [node.attribute('content') ?? node.attribute('datetime') ?? node.text()];
}

const isByline = (node: PageNode): boolean =>
  (node.name === 'a' && node.attribute('rel') === 'author') || BYLINE_CLASS.test(node.attribute('class') ?? '');

function authorsOf(names: readonly (string | null | undefined)[]): string | null {
  const people = names
    .map((name) => tidy(name)?.replace(/^by:? /i, ''))
    .filter((name) => name && name.length <= MAX_NAME_LENGTH && !/^(?:https?:)?\/\/|^\d+$/.test(name));
  return [...new Set(people)].join(', ') || null;
}

/** "Headline | Site" without the site, where the page's heading or the site's name shows which part that is. */
function withoutSiteName(title: string, headings: readonly (string | null)[], site: string | null): string {
  if (headings.includes(title)) return title;
  const cuts = [...title.matchAll(TITLE_SEPARATOR)].slice(0, MAX_CANDIDATES).flatMap(({ index, 0: separator }) => {
    const [before, after] = [title.slice(0, index), title.slice(index + separator.length)];
    return [
      { kept: before, dropped: after },
      { kept: after, dropped: before },
    ];
  });
  const cut =
    cuts.find(({ dropped }) => dropped.toLowerCase() === site?.toLowerCase()) ??
    cuts.find(
      ({ kept }) => kept !== site && kept === headings.findLast((text) => cuts.some((one) => one.kept === text)),
    );
  return cut?.kept ?? title;
}

function firstDate(texts: readonly string[]): string | null {
  for (const text of texts) {
    // A date without its year would change with the day of the crawl.
    const date = /\d{4}/.test(text) ? parseWrittenDate(text, [casual]) : null;
    if (date && date > '1000') return date;
  }
  return null;
}

function timeElements(elements: readonly PageNode[]): string[] {
  const main = elements.find(({ name }) => name === 'article') ?? elements.find(({ name }) => name === 'main');
  const times = (main ? alongAxis(main, 'descendant', () => true) : elements).filter(({ name }) => name === 'time');
  return times.slice(0, MAX_CANDIDATES).map((time) => time.attribute('datetime') ?? time.text());
}

/** From JSON-LD, Open Graph and other meta tags, and microdata, in that order; then from the page's own markup. */
export function readMetadata(page: ParsedPage): Metadata {
  const elements = page.root.tree.nodes.filter(({ kind }) => kind === 'element');
  const linked = readLinkedData(page.root);
  const meta = metaReader(elements);
  const textsOf = (test: (node: PageNode) => boolean): (string | null)[] =>
    elements
      .filter(test)
      .slice(0, MAX_CANDIDATES)
      .map((node) => tidy(node.text()));
  const headings = textsOf(({ name }) => name === 'h1');
  const siteName = firstOf([...meta('og:site_name application-name'), ...linked.texts('publisher')]);
  const title = firstOf([
    ...linked.articleTexts('headline'),
    ...meta('og:title twitter:title dc.title citation_title'),
    ...microdata(elements, 'headline'),
    ...linked.articleTexts('name'),
    ...textsOf(({ name, parent }) => name === 'title' && parent?.name !== 'svg'),
    ...headings,
  ]);
  const image = firstOf([...meta('og:image og:image:url twitter:image'), ...linked.texts('image', 'url')]);
  const canonical = elements
    .find((node) => node.name === 'link' && node.attribute('rel')?.trim().toLowerCase() === 'canonical')
    ?.attribute('href')
    ?.trim();
  const canonicalUrl = canonical ? createLinkResolver(page)(canonical) : null;
  const tags = [
    meta('article:tag'),
    linked.articleTexts('keywords'),
    textsOf((node) => node.name === 'a' && node.attribute('rel') === 'tag'),
    meta('news_keywords keywords'),
  ].find((texts) => texts.length > 0);
  return {
    canonicalUrl: canonicalUrl && withoutFragment(canonicalUrl),
    modifiedDate: firstDate([
      ...linked.texts('dateModified'),
      ...meta('article:modified_time og:updated_time dcterms.modified'),
      ...microdata(elements, 'dateModified'),
    ]),
    tags: [...new Set(tags?.flatMap((text) => text?.split(',') ?? []).flatMap((tag) => tidy(tag) ?? []))],
    title: title && withoutSiteName(title, headings, siteName),
    author:
      [linked.texts('author'), ...AUTHOR_METAS.split(' ').map(meta), microdata(elements, 'author')]
        .map(authorsOf)
        .find(Boolean) ?? authorsOf(textsOf(isByline).slice(0, 1)),
    publishedDate: firstDate([
      ...linked.texts('datePublished'),
      ...DATE_METAS.split(/\s+/).flatMap(meta),
      ...microdata(elements, 'datePublished'),
      ...linked.texts('dateCreated'),
      ...timeElements(elements),
    ]),
    description: firstOf([...meta('og:description description'), ...linked.texts('description')]),
    siteName,
    topImage: image && createLinkResolver(page)(image),
    language:
      firstOf([
        page.root.attribute('lang'),
        page.root.attribute('xml:lang'),
        ...meta('content-language og:locale dc.language'),
        ...linked.texts('inLanguage'),
      ])?.replace('_', '-') ?? null,
  };
}
