/**
 * What the articles preset takes a page for. Two types give an item: a `post` has a date, and a `document` is an
 * article without one, such as a page of a manual. An `undated` page is a document or static, as the rest of its site
 * will tell. An `empty` one has nothing to read.
 */
export type PageType = 'post' | 'document' | 'listing' | 'static' | 'undated' | 'empty';

export interface Judgement {
  readonly type: PageType;
  /** The same words for all pages that are judged alike, so that they can be counted. */
  readonly reason: string;
}

export const isArticle = (type: PageType): boolean => type === 'post' || type === 'document';

/** Where a page was listed as an article: in a feed, with a date in a listing, or in an earlier crawl's items. */
export type Listed = 'feed' | 'listing' | 'earlier';

/** What the rest of the site says of a page. */
export interface PageContext {
  readonly listed: Listed | null;
  /** A listing has it among its entries, though without a date. */
  readonly isEntry?: boolean;
  readonly isStart: boolean;
  /** The site has hardly any dated articles, so its pages are the articles. */
  readonly takesUndated: boolean;
}

/**
 * Where a link stands. An `entry` is a headline in a listing, a `list` link stands alone, and a `text` link is in a
 * sentence. `next` leads to a listing's next page, and `pager` to its others.
 */
export type LinkPlace = 'feed' | 'dated-entry' | 'entry' | 'list' | 'text' | 'next' | 'pager' | 'menu' | 'aside';
