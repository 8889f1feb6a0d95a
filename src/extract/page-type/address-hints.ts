// What an address suggests. None of it settles what a page is.

const CATEGORY =
  /\/(?:category|categories|kategorie|categoria|topics?)(?:\/[^/?]+)?(?:\/|\/index\.\w+)?(?:\?|$)|[?&](?:cat|category|category_name)=/i;
const ARCHIVE = [
  CATEGORY,
  /\/(?:tags?|labels?|authors?|series|keywords?|schlagwort|thema|autor)(?:\/[^/?]+)?(?:\/|\/index\.\w+)?(?:\?|$)/i,
  /\/archives?(?:\.\w+|\/|\/index\.\w+)?(?:\?|$)/i,
  /\/(?:19|20)\d\d(?:\/\d\d?){0,2}(?:\/|\/index\.\w+)?(?:\?|$)/,
  /[?&](?:tag|author|m|year|month)=/i,
];
const LATER_PAGE =
  /\/(?:page|seite|pagina)[/_-]?\d+(?:\/|\/index\.\w+|\.\w+)?(?:\?|$)|\/index[_-]?\d+\.\w+$|[?&](?:[\w-]*paged?|offset|start|before|after|cursor|updated-max)=/i;
const STATIC_NAME =
  /^(?:about(?:-?(?:us|me))?|contact(?:-?(?:us|me))?|privacy(?:-?(?:policy|notice))?|cookies?-policy|terms(?:-(?:of-use|of-service|and-conditions))?|legal(?:-notice)?|imprint|impressum|datenschutz\w*|kontakt|u?eber-uns|mentions-legales|a-propos|aviso-legal|contacto|disclaimer|copyright|licen[sc]e|legalnotice|colophon|advertise|subscribe|search|sitemap|404|genindex(?:-.*)?|(?:py-)?modindex|bookindex)$/i;
const NO_CONTENT = [
  /\/(?:log-?in|log-?out|sign-?in|sign-?up|register|account|cart|checkout|search|feed|rss|atom|trackback|print)(?:\.\w+|\/)?(?:\?|$)/i,
  /\/(?:wp-admin|wp-json|wp-login|xmlrpc|cdn-cgi|_modules|_sources|comment-page-\d+)(?:[/?.]|$)/i,
  /[?&](?:replytocom|share|print|s|feed|cpage|sort|orderby|order_by|oldid|diff|(?:action|do)=(?:edit|login|history|diff|revisions))(?:[=&]|$)/i,
  /\.(?:xml|json|atom|rdf|txt|ics|epub|js|gz)(?:\?|$)/i,
];
const SOURCE =
  /\.(?:xml|rss|atom|rdf|txt)(?:\.gz)?(?:\?|$)|\/(?:feeds?|rss2?|atom|feed[./]json)\/?(?:\?|$)|[?&](?:feed|sitemap)=/i;

/** The path and query. */
const localPart = (url: string): string => url.slice(url.indexOf('/', 'https://'.length));

/** Of a category, a tag, an author or a month. */
export const looksLikeArchive = (url: string): boolean => ARCHIVE.some((pattern) => pattern.test(localPart(url)));

export const looksLikeCategory = (url: string): boolean => CATEGORY.test(localPart(url));

export const looksLikeLaterPage = (url: string): boolean => LATER_PAGE.test(localPart(url));

/** Of a feed or a sitemap. */
export const looksLikeSource = (url: string): boolean => SOURCE.test(localPart(url));

/** Of a login, a search, a feed, or another view of a page. */
export const looksLikeNoContent = (url: string): boolean => NO_CONTENT.some((pattern) => pattern.test(localPart(url)));

export function looksStatic(url: string): boolean {
  const path = localPart(url).replace(/\?.*/, '');
  const names = path.replace(/(?:\/index)?\.\w+$/, '').split('/');
  return !/\/(?:19|20)\d\d\//.test(path) && STATIC_NAME.test(names.findLast(Boolean) ?? '');
}

/** Such as /2025/10/04/slug. */
export const hasDatedPath = (url: string): boolean =>
  /\/(?:19|20)\d\d[/-]\d\d[/-](?:\d\d[/-])?(?!\d\d(?:\/|$)|page\/|index\.)[^/?]/.test(localPart(url));
