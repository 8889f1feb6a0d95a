import type { PageSigns } from '../../model/page-signs.js';
import { NEVER } from '../../model/page-signs.js';
import { shortened } from '../../text/wording.js';
import type { ParsedPage } from '../parse-page.js';
import { type Evidence, evidenceOf, type OwnFields, SENTENCE } from './evidence.js';
import { LONGEST_READ, type PageText, pageText } from './page-text.js';
import { digest, echoesOf, nameIn, withoutTokens, withoutVarying } from './varying-text.js';
import {
  hasWallWords,
  isErrorHeadline,
  isNotice,
  isSoldOut,
  isWallHeadline,
  mentionsCookies,
  plainWords,
} from './wall-words.js';

/** Characters of prose. */
const LENGTH = { least: 15, notice: 300, short: 600, middling: 1500 };
const LONGEST_QUOTE = 80;
/** With less of the text in its words, a wall may be a banner on a short page. */
const LEAST_WALL_SHARE = 0.75;

export interface Examination {
  /** What the page says, if that alone shows it to be junk. */
  readonly junk?: string | undefined;
  /** For a page that would be junk if others had the same body. */
  readonly signs?: PageSigns | undefined;
  /** Of a page that is mostly links, to know a start page that is shown in place of a missing one. */
  readonly listing?: string | undefined;
}

const openingOf = ({ prose: [first = ''] }: PageText): string => first.split(/[.!](?:\s|$)/)[0] ?? '';

const startOf = ({ headline, prose }: PageText): string =>
  [headline, ...prose.slice(0, 5)].join(' ').slice(0, LENGTH.short);

/** Only a short page can give itself away, and only by a whole headline or sentence. */
function junkWords({ text, values, hasData, isNamed }: Evidence): string | undefined {
  const { title, headline, subheading, length } = text;
  if (length > LENGTH.short || hasData) return undefined;
  // An address that spells the headline vouches for that, but not for a notice under a story's own headline.
  const isAboutWalls = (name: string): boolean => hasWallWords(name) || isErrorHeadline(name);
  if (isNamed && (!isNotice(openingOf(text)) || isAboutWalls(headline || title))) return undefined;
  const titles = title.split(/ [|–—·-] /);
  // A dated story may be called "Access denied", and its title then says the same.
  if (text.isDated && headline !== '' && titles.includes(headline) && length > LENGTH.notice / 2) return undefined;
  const hasOwnHeadline = headline !== '' && titles[0] === headline;
  // "Fiat - 500 - Cars" only spells the headline "Fiat 500".
  const spellsHeadline = (part: string): boolean =>
    headline.includes(part) && plainWords(title).includes(plainWords(headline));
  const others = [
    ...(headline && length > LENGTH.notice ? [] : [subheading]),
    ...titles.filter((part) => !spellsHeadline(part)),
  ];
  if (isSoldOut(headline)) return headline;
  const heading = [headline, ...(hasOwnHeadline ? [] : others)].find((one) => one !== '' && isErrorHeadline(one));
  if (heading !== undefined) return heading;
  if (isWallHeadline(headline || (titles[0] ?? ''))) return headline || title;
  if (length > LENGTH.notice) return undefined;
  // Further down, such a sentence may be about the comments or a video.
  const opening = openingOf(text);
  const isTaken = values.every((value) => value === headline) || values.some((value) => value.startsWith(opening));
  return isTaken && isNotice(opening) ? opening : undefined;
}

/** The article reader leaves a banner out, so a wall that keeps the headline gives an article with nothing else in it. */
function isHeadlineOverWall({ text: { headline, prose, length, hasBanner }, values }: Evidence): boolean {
  if (values.length === 0 || length > LENGTH.middling || values.some((value) => value !== headline)) return false;
  return hasBanner || prose.some((piece) => hasWallWords(piece) || mentionsCookies(piece));
}

/** A wall may keep a page's title and meta tags. But an app's empty shell, or a product's variant, differs in nothing else. */
function restsOnDeclared({ text: { title, headline, prose }, values, isWhole, isMostlyFilled }: Evidence): boolean {
  if (isWhole && headline !== '' && title.startsWith(headline)) return true;
  const isShown = (value: string): boolean =>
    value === headline ||
    (SENTENCE.test(value) && prose.some((piece) => piece.includes(value) || value.includes(piece)));
  return isMostlyFilled && !values.some(isShown) && !prose.some(hasWallWords);
}

/** One word is too little to condemn a page on which the selectors found all they look for. */
function saysTooLittle({ text: { headline, length, linked }, isWhole }: Evidence): boolean {
  return isWhole && length === 0 && !headline.includes(' ') && !SENTENCE.test(headline) && new Set(linked).size < 3;
}

function signsOf(evidence: Evidence, url: string): PageSigns | undefined {
  const { text, asked, values, declared, hasData, isWhole, isNamed } = evidence;
  const { title, headline, prose, linked, length } = text;
  if (hasData) return undefined;
  if (length + headline.length < LENGTH.least && !values.some((value) => SENTENCE.test(value))) return undefined;
  const isWorded = (piece: string): boolean => hasWallWords(piece.slice(0, LENGTH.short));
  const isWallText = values.some((value) => value !== headline && isWorded(value));
  const isWall = isWallText || isWorded(headline) || (values.length === 0 && prose.some(isWorded));
  const isLong = length > LENGTH.middling && !mentionsCookies(startOf(text));
  // Such a page is never junk, so it is spared the rest.
  if (!isWall && (isLong || (text.isDated && headline !== '' && title.startsWith(headline)))) return undefined;
  const echoes = echoesOf(
    asked,
    prose.some((piece) => piece.includes('%')),
  );
  const isHarmless = !isWall && !mentionsCookies(startOf(text));
  const steady = (piece: string): string => {
    // Where the selectors find all they look for, a date or a lot number may be what sets the page apart.
    if (isHarmless && isWhole) return withoutTokens(piece, echoes);
    const rest = withoutVarying(piece, echoes);
    return isWall && isWorded(rest) ? rest.replace(/\d+/g, '') : rest;
  };
  // A wall may stand under the article's headline.
  const isAllWall = (): boolean =>
    prose.filter(isWorded).join('').length >= length * LEAST_WALL_SHARE || isNotice(openingOf(text));
  const dropsHeadline = isWallText && length <= LENGTH.short && title.includes(headline) && isAllWall();
  const heading = dropsHeadline ? '' : isWall && isWorded(headline) && !isNamed ? steady(headline) : headline;
  const body = [
    heading,
    ...(isWall ? prose.map(steady) : [steady(prose.join('\n')), ...linked]),
    ...values.map((value) => (value === headline ? heading : SENTENCE.test(value) ? steady(value) : value)),
    ...(isHarmless && restsOnDeclared(evidence) ? declared : []),
  ];
  const canonical = isWall || text.canonical === undefined ? null : URL.parse(text.canonical, url);
  const isOwn = isNamed || (text.isDated && !(isWall && length <= LENGTH.short));
  return {
    signature: digest(body.join('\n')),
    name: nameIn(canonical && canonical.pathname !== '/' ? canonical : asked),
    title: heading !== '' && title.startsWith(heading) ? '' : title.slice(0, LENGTH.notice),
    least: isOwn ? NEVER : leastAddresses(length, isWall),
    said: shortened((heading || prose[0] || '').replace(/\s+/g, ' '), LONGEST_QUOTE),
  };
}

/** The longer a text, the likelier that it is one real page with several addresses. */
function leastAddresses(length: number, isWall: boolean): number {
  if (length <= LENGTH.short) return isWall ? 3 : 4;
  return isWall ? 5 : 8;
}

function listingOf({ text, values, hasData, isNamed }: Evidence, isArticle: boolean): string | undefined {
  const links = text.linked.join('\n');
  if (hasData || isNamed || text.length > LONGEST_READ || text.linked.length < 3 || links.length < text.length / 2)
    return undefined;
  const whole = [text.title, text.headline, links, ...text.prose].join('\n');
  return isArticle || values.every((value) => whole.includes(value)) ? digest(whole) : undefined;
}

/** `asked` is the address before any redirect. `own` is missing for a page that is read only for its links. */
export function examinePage(page: ParsedPage, asked: string, own: OwnFields | undefined): Examination {
  const text = pageText(page.root);
  // A long wall, such as one that lists its partners, says at once what it is.
  if (text.length > LONGEST_READ && !hasWallWords(startOf(text))) return {};
  const evidence = evidenceOf(page, text, new URL(asked), own);
  const said = junkWords(evidence);
  if (said !== undefined) return { junk: `it says "${shortened(said, LONGEST_QUOTE)}"` };
  if (own?.isArticle && isHeadlineOverWall(evidence)) return { junk: 'it has only a headline and a banner' };
  if (saysTooLittle(evidence)) return {};
  return { signs: own && signsOf(evidence, page.url), listing: listingOf(evidence, own?.isArticle === true) };
}
