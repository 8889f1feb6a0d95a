import { declaredCanonical } from '../links/declared-canonical.js';
import { createLinkResolver } from '../links/link-resolver.js';
import type { ParsedPage } from '../parse-page.js';
import { readDates } from './article-dates.js';
import { readAuthors } from './authors.js';
import { type Declarations, declarationsOf, firstOf, hasToken, tidy } from './declarations.js';
import { type Layout, readLayout } from './layout.js';
import { type Surroundings, surroundingsOf } from './surroundings.js';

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
  const image = firstOf([...meta('og:image og:image:url twitter:image'), ...linked.texts('image', 'url')]);
  const resolve = createLinkResolver(page);
  return {
    title: tidy(layout.headline.text),
    author: readAuthors(layout, around),
    ...readDates(layout, around, page.url),
    description: firstOf([...meta('og:description description'), ...linked.texts('description')]),
    siteName: firstOf([...meta('og:site_name application-name'), ...linked.texts('publisher')]),
    topImage: image && resolve(image),
    language,
    canonicalUrl: declaredCanonical(page),
    tags: readTags(declared, around),
  };
}
