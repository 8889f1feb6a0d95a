import { declaredCanonical } from '../links/declared-canonical.js';
import { createLinkResolver } from '../links/link-resolver.js';
import type { ParsedPage } from '../parse-page.js';
import { readDates } from './article-dates.js';
import { readAuthors } from './authors.js';
import { type Declarations, declarationsOf, firstOf, hasToken, tidy } from './declarations.js';
import { type Layout, readLayout } from './layout.js';
import { type Surroundings, surroundingsOf } from './surroundings.js';

/** What few items ask for is a function, and is worked out only when it is called. */
export interface Metadata {
  readonly title: string | null;
  /** Several are joined by commas. */
  readonly author: string | null;
  /** ISO 8601, with the page's own offset if it gives one. */
  readonly publishedDate: string | null;
  /** As the page declares it, such as `en-GB`. */
  readonly language: string | null;
  description(): string | null;
  siteName(): string | null;
  topImage(): string | null;
  /** Absolute, without a fragment. It is what the page says, which may be wrong. */
  canonicalUrl(): string | null;
  modifiedDate(): string | null;
  tags(): string[];
}

const MAX_TAGS = 50;

function readTags({ meta, linked, related }: Declarations, around: Surroundings): string[] {
  // WordPress gives a category's link "category tag".
  const links = related
    .filter((node) => node.name === 'a' && hasToken(node, 'rel', 'tag') && !hasToken(node, 'rel', 'category'))
    .slice(0, MAX_TAGS)
    .filter((link) => !around.isForeign(link));
  const lists = [
    meta('article:tag'),
    linked.articleTexts('keywords'),
    links.map((link) => link.text()),
    meta('news_keywords keywords'),
  ];
  const tags = lists.find((texts) => texts.length > 0)?.flatMap((text) => text.split(',')) ?? [];
  return [...new Set(tags.flatMap((tag) => tidy(tag) ?? []))].slice(0, MAX_TAGS);
}

export function readMetadata(page: ParsedPage, layout: Layout = readLayout(page)): Metadata {
  const declared = declarationsOf(page.root);
  const { linked, meta, language } = declared;
  const around = surroundingsOf(layout);
  const { publishedDate, modifiedDate } = readDates(layout, around, page.url);
  return {
    title: tidy(layout.headline.text),
    author: readAuthors(layout, around),
    publishedDate,
    language,
    description: () => firstOf([...meta('og:description description'), ...linked.texts('description')]),
    siteName: () => firstOf([...meta('og:site_name application-name'), ...linked.texts('publisher')]),
    topImage() {
      const image = firstOf([...meta('og:image og:image:url twitter:image'), ...linked.texts('image', 'url')]);
      return image && createLinkResolver(page)(image);
    },
    canonicalUrl: () => declaredCanonical(page),
    modifiedDate,
    tags: () => readTags(declared, around),
  };
}
