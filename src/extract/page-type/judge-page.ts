// Whether a page is an article. The page itself counts most, then where it was listed, and its address least.
import type { Judgement, PageContext, PageType } from '../../model/page-types.js';
import { hasDatedPath, looksLikeArchive, looksLikeLaterPage, looksStatic } from './address-hints.js';
import type { PageTraits } from './survey-page.js';

/** Characters of a page's own text. */
const TEXT = { least: 20, paragraph: 200, long: 1000 };
const FEWEST_ENTRIES = 3;
const FRONT_PAGE = /^\w+:\/\/[^/]*\/(?:index\.\w+)?$/;

const article = (type: PageType, why: string): Judgement => ({ type, reason: `an article: ${why}` });
const other = (type: PageType, why: string): Judgement => ({ type, reason: `not an article: ${why}` });

const isDated = (page: PageTraits): boolean => page.showsDate || page.hasPublicationDate;

const hasAnyDate = (page: PageTraits): boolean => isDated(page) || hasDatedPath(page.url);

const hasText = (page: PageTraits): boolean => page.ownText >= TEXT.least || (page.hasSentence && hasAnyDate(page));

/** However short it is beside the links around it. */
function isBriefStory(page: PageTraits): boolean {
  if (page.type === 'page' || page.isInMenu || !page.hasSentence) return false;
  return page.isInArticle ? hasAnyDate(page) : hasDatedPath(page.url) && page.datedEntries === 0;
}

/** Why the page is a listing, or null. */
export function listingReason(page: PageTraits, isInFeed: boolean): string | null {
  const { ownText, listText, entries, datedEntries, type, url } = page;
  const isMostlyList = listText > ownText;
  const hasListingAddress = (looksLikeArchive(url) || looksLikeLaterPage(url)) && !page.isManual;
  const isSection = page.isInMenu && isMostlyList;
  const isVouchedFor = isInFeed || (type === 'article' && isDated(page) && !hasListingAddress && !isSection);
  // However many other stories stand around it, a story has its own date and text.
  if (isVouchedFor && ownText >= TEXT.least * 2) return null;
  if (type === 'listing' && (entries > 0 || !page.showsDate)) return 'it says that it is a listing';
  if (hasListingAddress && entries > 0 && (isMostlyList || !page.showsDate)) return 'it is a listing of other pages';
  if (isBriefStory(page)) return null;
  if (isDated(page) && type !== 'page' && page.hasHeadline && !isSection) {
    const isDoubtful = datedEntries >= FEWEST_ENTRIES;
    if (ownText >= TEXT.paragraph * (isDoubtful ? 2 : page.hasPublicationDate ? 0.5 : 1)) return null;
    if (entries === 0 && hasText(page)) return null;
  }
  if (ownText >= TEXT.long && ownText * 3 >= listText) return null;
  const listsPosts =
    datedEntries >= (type === 'article' || page.isManual || ownText >= TEXT.paragraph * 2 ? FEWEST_ENTRIES : 1);
  return isMostlyList || listsPosts ? 'it is a listing of other pages' : null;
}

function staticReason(page: PageTraits, { listed }: PageContext): string | null {
  const isPost =
    (page.showsDate || (page.hasPublicationDate && listed !== null)) && !page.isInMenu && page.type !== 'page';
  // A manual may well have a chapter on searching or subscribing.
  const isChapter =
    page.isManual && page.ownText >= TEXT.long && /\/(?:search|subscribe|sitemap)(?:\/|\.\w+)?$/.test(page.url);
  return looksStatic(page.url) && !isPost && !isChapter ? 'it is a static page, such as About or Contact' : null;
}

function postReason(page: PageTraits, { listed }: PageContext): string | null {
  if (page.type === 'page' && listed !== 'feed') return null;
  if (listed === 'listing') return 'a listing has it with a date';
  // A site may give every page a date that only machines see.
  if (page.isInMenu && !page.showsDate) return null;
  if (isDated(page)) return listed === 'feed' ? 'it has a date, and a feed lists it' : 'it has its own text and date';
  return hasDatedPath(page.url) ? 'it has its own text, and a date in its address' : null;
}

function documentReason(page: PageTraits, { listed, isEntry, takesUndated }: PageContext): string | null {
  if (listed === 'earlier') return 'it was one in an earlier crawl';
  if (page.isManual && page.type !== 'page') return 'it is a page of a manual';
  if (listed === 'feed' && !page.isInMenu) return 'a feed lists it';
  if (page.isInSeries && page.type !== 'page') return 'it is one of a series, with a next or a previous page';
  if (page.type === 'article' && !page.isInMenu) return 'it says that it is one';
  if (isEntry && page.isInArticle && page.type !== 'page' && !page.isInMenu) {
    return 'it is marked up as one, and a listing has it';
  }
  return takesUndated ? 'the site has hardly any dated articles, so its pages are the articles' : null;
}

/** `isOutside` is for a page beyond the part of the site that the spider keeps to. */
export function judgePage(page: PageTraits, context: PageContext, isOutside = false): Judgement {
  const listing = listingReason(page, context.listed === 'feed');
  if (listing !== null) return other('listing', listing);
  const fixed = staticReason(page, context);
  if (fixed !== null) return other('static', fixed);
  if (!hasText(page)) return other('empty', 'it has no text of its own');
  const post = postReason(page, context);
  const isFront = FRONT_PAGE.test(page.url) || page.listText > page.ownText;
  const isChapter = page.isManual || (page.isInSeries && page.entries === 0 && !isDated(page));
  if (context.isStart && (post === null || isFront) && !isChapter) {
    return other('listing', 'it is a start page, which is read for its links');
  }
  if (isOutside && page.isManual && context.listed === null && !page.hasPublicationDate) {
    return other('static', 'it belongs to another part of the manual');
  }
  if (post !== null) return article('post', post);
  const document = documentReason(page, context);
  if (document !== null) return article('document', document);
  return other(
    'undated',
    'it has no date; it counts only if a feed or a dated listing has it, or the site has hardly any dated articles',
  );
}
