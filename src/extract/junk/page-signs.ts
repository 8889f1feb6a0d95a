import type { PageSigns } from '../../model/page-signs.js';
import { NEVER } from '../../model/page-signs.js';
import { shortened } from '../../text/wording.js';
import type { Fields } from '../page-reader.js';
import type { ParsedPage } from '../parse-page.js';
import { LONGEST_READ, type PageText, pageText } from './page-text.js';
import { digest, echoesOf, isLabelledId, nameIn, withoutVarying } from './varying-text.js';
import { hasWallWords, isErrorHeadline, isNotice, isWallHeadline, mentionsCookies, plainWords } from './wall-words.js';

/** Characters of prose. */
const LENGTH = { least: 15, notice: 300, short: 600, middling: 1500 };
const LONGEST_QUOTE = 80;
/** A value of fewer words is a name, a price or a code, and is compared as it is. */
const SENTENCE = /\S+\s+\S+\s+\S+\s+\S|[\u3040-\u9fff]{8}/;
const PRICE = /\p{Sc}|\d[.,]\d\d(?![.,]?\d)|^\d+$/u;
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

/** What a callback read from the page itself. */
export interface OwnFields {
  readonly fields: Fields;
  readonly isArticle: boolean;
}

const NO_FIELDS: OwnFields = { fields: {}, isArticle: false };
const METADATA = new Set(['title', 'author', 'published_date', 'canonical_url', 'language', 'modified_date', 'tags']);

interface Evidence {
  readonly text: PageText;
  readonly asked: URL;
  /** The item's values, apart from those that a wall may keep: the title, meta tags and address. */
  readonly values: readonly string[];
  /** The selectors found what only a real page has, such as a price. */
  readonly hasData: boolean;
  /** The address spells the headline. */
  readonly isNamed: boolean;
}

const openingOf = ({ prose: [first = ''] }: PageText): string => first.split(/[.!](?:\s|$)/)[0] ?? '';

const startOf = ({ headline, prose }: PageText): string =>
  [headline, ...prose.slice(0, 5)].join(' ').slice(0, LENGTH.short);

function leavesOf(value: unknown): string[] {
  if (typeof value === 'object') return Object.values(value ?? {}).flatMap(leavesOf);
  const text = String(value).trim();
  return text ? [text] : [];
}

function evidenceOf(page: ParsedPage, text: PageText, asked: URL, own: OwnFields | undefined): Evidence {
  const { fields, isArticle } = own ?? NO_FIELDS;
  const filled = Object.keys(fields)
    .filter((name) => !(isArticle && METADATA.has(name)))
    .map((name) => leavesOf(fields[name]));
  const isKept = (value: string): boolean =>
    value !== text.headline &&
    (value === page.url || text.declared.some((one) => one.includes(value) && value.length * 2 >= one.length));
  const values = ([] as string[]).concat(...filled).filter((value) => !isKept(value));
  const isWhole = own?.isArticle === false && filled.every((leaves) => leaves.length > 0);
  const isFigure = (value: string): boolean =>
    value !== text.headline &&
    /\d/.test(value) &&
    !SENTENCE.test(value) &&
    !isLabelledId(value) &&
    !isErrorHeadline(value.replace(/\p{Sc}/u, '0'));
  const slug = plainWords(asked.pathname.split('/').findLast(Boolean) ?? '').replace(/ html?$/, '');
  const headline = plainWords(text.headline || text.title);
  const isSpelled = headline !== '' && (slug.includes(headline) || (slug.includes(' ') && headline.includes(slug)));
  return {
    text,
    asked,
    values,
    hasData:
      own?.isArticle === false &&
      ((isWhole && values.length === 0) || values.some((value) => isFigure(value) && (isWhole || PRICE.test(value)))),
    isNamed: isSpelled || (/^\d{3}$/.test(slug) && headline.includes(slug)),
  };
}

/** Only a short page can give itself away, and only by a whole headline or sentence. */
function junkWords({ text, values, hasData, isNamed }: Evidence): string | undefined {
  const { title, headline, subheading, length } = text;
  if (length > LENGTH.short || hasData || isNamed) return undefined;
  const titles = title.split(/ [|–—·-] /);
  // A dated story may be called "Access denied", and its title then says the same.
  if (text.isDated && headline !== '' && titles.includes(headline) && length > LENGTH.notice / 2) return undefined;
  const hasOwnHeadline = headline !== '' && titles[0] === headline;
  const headings = hasOwnHeadline
    ? [headline]
    : [headline, ...(headline && length > LENGTH.notice ? [] : [subheading]), ...titles];
  const heading = headings.find((one) => one !== '' && isErrorHeadline(one));
  if (heading !== undefined) return heading;
  if (isWallHeadline(headline || (titles[0] ?? ''))) return headline || title;
  if (length > LENGTH.notice) return undefined;
  // Further down, such a sentence may be about the comments or a video.
  const opening = openingOf(text);
  const isTaken = values.every((value) => value === headline) || values.some((value) => value.startsWith(opening));
  return isTaken && isNotice(opening) ? opening : undefined;
}

function signsOf({ text, asked, values, hasData, isNamed }: Evidence, url: string): PageSigns | undefined {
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
  const steady = (piece: string): string => {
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
  return { signs: own && signsOf(evidence, page.url), listing: listingOf(evidence, own?.isArticle === true) };
}
