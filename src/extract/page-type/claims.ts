// What a page's markup says that the page is.
import type { PageNode } from '../../markup/page-tree.js';
import { declarationsOf, hasToken } from '../article/declarations.js';
import { namesOf } from './page-zones.js';

export interface Claims {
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
const FEED_TYPE = /^application\/(?:(?:rss|atom|rdf)\+xml|feed\+json)/i;
const COMMENTS = /comment|kommentar|comentario/i;

function feedIn(link: PageNode): string | [] {
  const [href = '', title = '', type = ''] = ['href', 'title', 'type'].map((name) => link.attribute(name));
  const isOfComments = (): boolean => COMMENTS.test(`${href.replace(/^\w+:\/\/[^/]*/, '')} ${title.slice(-30)}`);
  return href && FEED_TYPE.test(type) && hasToken(link, 'rel', 'alternate') && !isOfComments() ? href : [];
}

function hasPageClass({ tree: { nodes } }: PageNode): boolean {
  const [body = '', article = ''] = ['body', 'article']
    .map((tag) => nodes.find(({ name, attributes }) => name === tag && attributes.length > 0))
    .map((node) => node && namesOf(node));
  return PAGE_CLASS.test(body) || BODY_PAGE_CLASS.test(body) || PAGE_CLASS.test(article);
}

export function claimsOf(root: PageNode): Claims {
  const { linked, metas, meta, items, related, title } = declarationsOf(root);
  const links = related.filter(({ name }) => name === 'link');
  const linksTo = (rel: RegExp): PageNode[] => links.filter((link) => rel.test(link.attribute('rel') ?? ''));
  const ofType = (type: RegExp): typeof linked.described =>
    linked.described.filter((thing) => [thing['@type']].flat().some((name) => type.test(String(name))));
  const has = (type: RegExp): boolean => ofType(type).length > 0;
  const isPage = hasPageClass(root) || has(PAGE_TYPE);
  const dates = [
    ...[...metas].flatMap(([name, contents]) => (DATE_META.test(name) ? contents : [])),
    ...items('datePublished').flatMap((node) => (node.name === 'meta' && node.attribute('content')) || []),
  ];
  return {
    type: isPage ? 'page' : has(LISTING_TYPE) ? 'listing' : has(ARTICLE_TYPE) ? 'article' : null,
    hasPublicationDate:
      dates.some((date) => /(?:19|20)\d\d/.test(date)) ||
      ofType(ARTICLE_TYPE).some(({ datePublished }) => /^(?!000)\S/.test(`${datePublished ?? ''}`)),
    isManual:
      meta('generator').some((tool) => MANUAL_TOOL.test(tool)) ||
      linksTo(/^(?:next|prev|previous|up)$/i).some((link) => link.attribute('title')),
    titles: [title ?? [], meta('og:title').slice(0, 2)].flat(),
    feeds: links.flatMap(feedIn),
    next: linksTo(/^next$/i)
      .at(-1)
      ?.attribute('href'),
  };
}
