import type { Fields } from '../page-reader.js';
import type { ParsedPage } from '../parse-page.js';
import type { PageText } from './page-text.js';
import { echoesOf, isLabelledId } from './varying-text.js';
import { isErrorHeadline, plainWords } from './wall-words.js';

/** A value of fewer words is a name, a price or a code, and is compared as it is. */
export const SENTENCE: RegExp = /\S+\s+\S+\s+\S+\s+\S|[\u3040-\u9fff]{8}/;
const PRICE = /\p{Sc}|\d[.,]\d\d(?![.,]?\d)|^\d+$/u;

/** What a callback read from the page itself. */
export interface OwnFields {
  readonly fields: Fields;
  readonly isArticle: boolean;
}

const NO_FIELDS: OwnFields = { fields: {}, isArticle: false };
const METADATA = new Set(['title', 'author', 'published_date', 'canonical_url', 'language', 'modified_date', 'tags']);

/** What a page shows, beside what was extracted from it. */
export interface Evidence {
  readonly text: PageText;
  readonly asked: URL;
  /** The item's values, apart from those that a wall may keep: the title, meta tags and address. */
  readonly values: readonly string[];
  /** The values that are in the title or the meta tags, and do not quote the address. */
  readonly declared: readonly string[];
  /** The selectors found what only a real page has, such as a price. */
  readonly hasData: boolean;
  /** Every selector found something; more than half did. Neither holds for an article. */
  readonly isWhole: boolean;
  readonly isMostlyFilled: boolean;
  /** The address spells the headline. */
  readonly isNamed: boolean;
}

function leavesOf(value: unknown): string[] {
  if (typeof value === 'object') return Object.values(value ?? {}).flatMap(leavesOf);
  const text = String(value).trim();
  return text ? [text] : [];
}

function isNamedBy({ pathname }: URL, text: PageText): boolean {
  const slug = plainWords(pathname.split('/').findLast(Boolean) ?? '').replace(/ html?$/, '');
  const headline = plainWords(text.headline || text.title);
  const isSpelled = headline !== '' && (slug.includes(headline) || (slug.includes(' ') && headline.includes(slug)));
  return isSpelled || (/^\d{3}$/.test(slug) && headline.includes(slug));
}

export function evidenceOf(page: ParsedPage, text: PageText, asked: URL, own: OwnFields | undefined): Evidence {
  const { fields, isArticle } = own ?? NO_FIELDS;
  const bySelectors = own?.isArticle === false;
  const filled = Object.keys(fields)
    .filter((name) => !(isArticle && METADATA.has(name)))
    .map((name) => leavesOf(fields[name]));
  const isKept = (value: string): boolean =>
    value !== text.headline &&
    (value === page.url || text.declared.some((one) => one.includes(value) && value.length * 2 >= one.length));
  const values: string[] = [];
  const kept: string[] = [];
  for (const leaves of filled) for (const value of leaves) (isKept(value) ? kept : values).push(value);
  const echoes = bySelectors && kept.length > 0 ? [page.url, ...echoesOf(asked, false)] : [];
  const found = filled.filter((leaves) => leaves.length > 0).length;
  const isWhole = bySelectors && found === filled.length;
  const isFigure = (value: string): boolean =>
    value !== text.headline &&
    /\d/.test(value) &&
    !SENTENCE.test(value) &&
    !isLabelledId(value) &&
    !isErrorHeadline(value.replace(/\p{Sc}/u, '0'));
  return {
    text,
    asked,
    values,
    declared: kept.filter((value) => !echoes.some((echo) => value.endsWith(echo))),
    hasData:
      bySelectors &&
      ((isWhole && values.length === 0) || values.some((value) => isFigure(value) && (isWhole || PRICE.test(value)))),
    isWhole,
    isMostlyFilled: bySelectors && found * 2 > filled.length,
    isNamed: isNamedBy(asked, text),
  };
}
