// What a page's markup says that the page is.
import type { PageNode } from '../../markup/page-tree.js';
import { namesOf } from './page-zones.js';

export interface Declarations {
  /** By its schema.org type, or a class such as `type-page`. */
  readonly type: 'article' | 'listing' | 'page' | null;
  readonly hasPublicationDate: boolean;
  /** It names the pages before and after it, or a documentation tool made it. */
  readonly isManual: boolean;
  /** The `<title>` and its Open Graph twin. */
  readonly titles: readonly string[];
  /** As written: the site's feeds, and not those of comments. */
  readonly feeds: readonly string[];
  readonly next: string | undefined;
}

const ARTICLE_TYPE = /^(?:\w*Article|\w*Posting|Report|Review|Recipe)$/;
const LISTING_TYPE = /^(?:CollectionPage|SearchResultsPage|ProfilePage)$/;
const PAGE_TYPE = /^(?:AboutPage|ContactPage|CheckoutPage)$/;
const PAGE_CLASS = /(?:^|[\s_-])type[_-]+page(?:\s|$)/;
const BODY_PAGE_CLASS = /(?:^|\s)page-template(?:-default)?(?:\s|$)/;
const DATE_META =
  /^(?:(?:og:)?(?:article:)?published(?:_time)?|datepublished|pub(?:lish)?[-_]?date|parsely-pub-date|sailthru\.date|citation_(?:publication_)?date|dc(?:terms)?\.(?:date\.)?issued)$/;
const MANUAL_TOOL =
  /sphinx|docutils|docbook|mkdocs|docusaurus|vitepress|vuepress|mdbook|antora|asciidoctor|texi|doxygen|javadoc|rustdoc|gitbook|starlight/i;
const FEED_TYPE = /^application\/(?:rss|atom|rdf)\+xml/i;
const COMMENTS = /comment|kommentar|comentario/i;
const MOST_THINGS = 200;

type Thing = Record<string, unknown>;

/** Only what the page is about, and not what those things mention, such as a listing's articles. */
function thingsIn(script: PageNode): Thing[] {
  try {
    const top = [JSON.parse(script.text().replace(/[\t\n\r]/g, ' '))].flat();
    return top.flatMap((thing) => [thing, thing?.['@graph']].flat()).filter((thing) => thing?.['@type']);
  } catch {
    return [];
  }
}

export function declarationsOf(root: PageNode): Declarations {
  const found = { isManual: false, isPage: false, isDated: false, next: undefined as string | undefined };
  const [titles, feeds, types]: [string[], string[], string[]] = [[], [], []];
  let articles = 0;
  for (const node of root.tree.nodes) {
    const { name } = node;
    if (name === 'title' && titles.length < 2) titles.push(node.text());
    if (node.attributes.length === 0) continue;
    if (name === 'meta') {
      const key = (
        node.attribute('property') ??
        node.attribute('name') ??
        node.attribute('itemprop') ??
        ''
      ).toLowerCase();
      const content = node.attribute('content') ?? '';
      if (key === 'og:title' && titles.length < 3) titles.push(content);
      else if (key === 'generator') found.isManual ||= MANUAL_TOOL.test(content);
      else found.isDated ||= DATE_META.test(key) && /(?:19|20)\d\d/.test(content);
    } else if (name === 'link') {
      const [rel, href, title] = ['rel', 'href', 'title'].map((one) => node.attribute(one) ?? '') as [
        string,
        string,
        string,
      ];
      if (/^next$/i.test(rel)) found.next = href;
      if (/^(?:next|prev|previous|up)$/i.test(rel) && title !== '') found.isManual = true;
      const isFeed = /alternate/i.test(rel) && FEED_TYPE.test(node.attribute('type') ?? '');
      if (isFeed && href && !COMMENTS.test(`${href.replace(/^\w+:\/\/[^/]*/, '')} ${title.slice(-30)}`))
        feeds.push(href);
    } else if (name === 'script' && /ld\+json/i.test(node.attribute('type') ?? '')) {
      for (const thing of thingsIn(node).slice(0, MOST_THINGS)) {
        const own = [thing['@type']].flat().map(String);
        types.push(...own);
        found.isDated ||=
          own.some((type) => ARTICLE_TYPE.test(type)) && /^(?!000)\S/.test(`${thing.datePublished ?? ''}`);
      }
    } else if (name === 'body') {
      found.isPage ||= PAGE_CLASS.test(namesOf(node)) || BODY_PAGE_CLASS.test(namesOf(node));
    } else if (name === 'article') {
      if (articles === 0) found.isPage ||= PAGE_CLASS.test(namesOf(node));
      articles += 1;
    }
  }
  const has = (pattern: RegExp): boolean => types.some((type) => pattern.test(type));
  const type =
    found.isPage || has(PAGE_TYPE) ? 'page' : has(LISTING_TYPE) ? 'listing' : has(ARTICLE_TYPE) ? 'article' : null;
  return { type, hasPublicationDate: found.isDated, isManual: found.isManual, titles, feeds, next: found.next };
}
