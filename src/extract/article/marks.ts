// What an element's tag, class, id and role say that it is, as a set of bits.

import { interned } from '../../markup/names.js';
import type { Attribute, PageNode } from '../../markup/page-tree.js';
import { TokenMarks } from './token-marks.js';

export const MARK = {
  /** Holds nothing that a reader reads. */
  textless: 1 << 0,
  /** Begins and ends a line. */
  block: 1 << 1,
  hidden: 1 << 2,
  /** Belongs to the article but not to its text: a byline, a caption, a row of buttons. */
  furniture: 1 << 3,
  /** Belongs to the site or to other articles: a menu, a sidebar, a list of teasers. */
  foreign: 1 << 4,
  comments: 1 << 5,
  /** Lies over the page: a dialog, or a notice about cookies. */
  consent: 1 << 6,
  body: 1 << 7,
  summary: 1 << 8,
  title: 1 << 9,
  date: 1 << 10,
  modified: 1 << 11,
  author: 1 << 12,
  name: 1 << 13,
  picture: 1 << 14,
  logo: 1 << 15,
  code: 1 << 16,
  heading: 1 << 17,
  footer: 1 << 18,
  /** A line of facts about the article, such as its date and author. */
  facts: 1 << 19,
  card: 1 << 20,
  /** A long list of nothing but links. */
  menu: 1 << 21,
} as const;

const table = (rows: readonly (readonly [mark: number, names: string])[]): ReadonlyMap<string, number> => {
  const marks = new Map<string, number>();
  for (const [mark, names] of rows)
    for (const name of names.split(/\s+/)) marks.set(interned(name), mark | (marks.get(name) ?? 0));
  return marks;
};

const TAGS = table([
  [
    MARK.textless,
    `script style template title meta link base svg canvas iframe object video audio button input select textarea
    rt rp noframes noembed annotation`,
  ],
  [
    MARK.block,
    `address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure footer form
    h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section summary table tr ul hgroup noscript`,
  ],
  [MARK.hidden, 'noscript'],
  [MARK.furniture, 'header form label figcaption'],
  [MARK.foreign, 'nav aside menu'],
  [MARK.consent | MARK.block, 'dialog'],
  [MARK.footer, 'footer'],
  [MARK.date, 'time'],
  [MARK.picture, 'figure'],
  [MARK.code, 'pre code samp kbd tt'],
  [MARK.heading, 'h1 h2 h3 h4 h5 h6'],
]);

const ROLES = table([
  [MARK.foreign, 'navigation complementary search menu toolbar tooltip'],
  [MARK.consent, 'dialog alertdialog'],
  [MARK.furniture, 'banner'],
  [MARK.footer, 'contentinfo'],
]);

const PROPERTIES = table([
  [MARK.furniture, 'author datePublished dateModified publisher keywords caption'],
  [MARK.comments, 'comment'],
  [MARK.body, 'articleBody'],
  [MARK.summary, 'description abstract'],
  [MARK.title, 'headline'],
  [MARK.date, 'datePublished dateCreated dateModified'],
  [MARK.modified, 'dateModified'],
  [MARK.author, 'author creator'],
  [MARK.name, 'name'],
]);

/** Each is tried on each word of a class or id. */
const WORDS: readonly (readonly [mark: number, word: RegExp])[] = [
  [
    MARK.furniture,
    /caption|^(?:credits?|copyright|gallery|slideshow|carousel|bio|tags|taglist|terms|cta|print|pullquote|disclaimer|nocontent|editsection|skip|skiplink|buttons?|btn|toolbar|ratings?|likes|donate|biography|affiliate|utility)$|^shar(?:e$|ing|iff|edaddy|eb|et)|^social|^addtoany|newsletter|^subscri|^signup/,
  ],
  [MARK.furniture, /^(?:ads?|advert(?:isement|ising)?|sponsored|anzeige|werbung|promo|tooltip|video)$/],
  [
    MARK.foreign,
    /^related|^recommend|^breadcrumb|sidebar$|^(?:trending|popular|nav|navbar|navi|navigation|navheader|navfooter|menu|pagination|pager|modal|popup|outbrain|taboola|yarpp|recirc|recirculation)$/,
  ],
  [MARK.footer, /^(?:site|page)?footer$|^colophon$/],
  [MARK.comments, /^(?:comments?|comment(?:list|form|s?area|aires?)|kommentare?|comentarios?|disqus|respond|replies)$/],
  [MARK.consent, /^cookie|consent|^(?:gdpr|cmplz|onetrust)$/],
  [
    MARK.summary,
    /^(?:lead|lede|leadtext|standfirst|intro|introtext|introduction|summary|abstract|excerpt|dek|deck|subtitle|subhead|subheadline|subline|teaser|teasertext|description|vorspann|anreisser|einleitung|chapo|chapeau|entradilla|bajada|perex|ingress)$/,
  ],
  [MARK.title, /^(?:post|entry|article|page|news)?(?:title|titel|titre|titulo|headline|heading)$|^h1$/],
  [
    MARK.date,
    /^(?!up|vali|candi|man)[a-z]{0,8}date(?:time|line)?$|^(?:time|timedata|timestamp|datum|fecha|tarih|published|posted|created)$/,
  ],
  [MARK.modified, /^(?:updated?|modified|changed|lastmod|revised)$/],
  [
    MARK.author,
    /^(?:post|article)?authors?(?:names?|box|info|link|profile|bio|card)?$|^(?:byline|writer|autor(?:in|en\w*|es|e)?|auteurs?)$/,
  ],
  [MARK.name, /^(?:author|user|first|full)?names?$|^fn$/],
  [MARK.facts, /^(?:single)?(?:post|entry|article|blog)?meta(?:data|info)?$|^(?:submitted|postinfo|postdata)$/],
  [MARK.picture, /^(?:image|img|photo|picture|figure|bild|foto)$/],
  [MARK.card, /teaser|^(?:card|tile)$/],
  [MARK.logo, /^(?:logo|brand|branding|masthead|sitename|sitetitle|blogtitle)$/],
];

/** Each is tried on a whole class or id. */
const NAMES: readonly (readonly [mark: number, name: RegExp])[] = [
  [MARK.body, /(?:article|entry|post|story|news|blog)[-_]*(?:body|content|text)$/],
  [MARK.logo, /^(?:site|blog)[-_](?:title|name)$|-site-title$/],
  [
    MARK.furniture,
    /^(?:sr-only|visually-?hidden|screen-reader-text|element-invisible|noprint)$|prev(?:ious)?[-_]?next/,
  ],
];

// Classes such as "tag-social" or "has-ads" describe an article rather than name a part of the page.
const DESCRIPTIVE_NAME = /^(?:tag|category|has|with|no|is|js-has|show|hide)[-_]|[:[]/;
const NOTE_CLASS = /footnote|admonition|callout|^topic$/;
const HIDDEN_STYLE = /display:\s*none|visibility:\s*hidden/i;
const LONGEST_NAMES = 400;

/** Few texts match any row, and one pattern tells that sooner than many. */
function matcher(rows: typeof WORDS): (text: string) => number {
  const any = new RegExp(rows.map(([, { source }]) => source).join('|'));
  return (text) =>
    any.test(text) ? rows.reduce((marks, [mark, one]) => (one.test(text) ? marks | mark : marks), 0) : 0;
}

const joined = (texts: readonly string[], marksOf: (text: string) => number | undefined): number =>
  texts.reduce((marks, text) => marks | (marksOf(text) ?? 0), 0);

const marksOfWhole = matcher(NAMES);
const words = new TokenMarks(/[^a-z]/, matcher(WORDS));

function marksOfName(written: string): number {
  const lowered = written.toLowerCase();
  const name = lowered === written ? written : written.replace(/([a-z])([A-Z])/g, '$1-$2').toLowerCase();
  const marks = marksOfWhole(name) | words.in(name, name.length);
  return marks === 0 || DESCRIPTIVE_NAME.test(name) ? 0 : marks;
}

const classes = new TokenMarks(/\s/, marksOfName);
/** An id is one name, even with spaces in it. */
const ids = new TokenMarks(/(?!)/, marksOfName);

/** An id that was made from a heading, such as "comments" in a manual, says nothing of what the element is. */
function isAnchorOfHeading({ name, firstChild, tree, index, end }: PageNode, id: string): boolean {
  if ((TAGS.get(name) ?? 0) & MARK.heading || name === 'dt') return true;
  if (/^(?:[a-z]+-){5}|^[A-Z\d-]+$|\./.test(id)) return true;
  if (name !== 'section' || !firstChild) return false;
  const heading = tree.nodes.slice(index + 1, Math.min(end, index + 8)).find((node) => /^h\d$/.test(node.name));
  const permalink = heading?.lastChild;
  return permalink?.name === 'a' && permalink.attribute('href') === `#${id}`;
}

export const marksOfTag = ({ name }: PageNode): number => TAGS.get(name) ?? 0;

export function marksOf(element: PageNode): number {
  let marks = marksOfTag(element);
  if (element.name === 'aside' && NOTE_CLASS.test(element.attribute('class') ?? '')) return MARK.block;
  if (element.name === 'body' || element.name === 'html') return marks;
  for (let at = 0; at < element.attributes.length; at++) {
    const { name, value } = element.attributes[at] as Attribute;
    if (name === 'hidden') marks |= MARK.hidden;
    else if (value === null) continue;
    else if (name === 'class' || name === 'data-testid')
      marks |= classes.in(value, Math.min(value.length, LONGEST_NAMES));
    else if (name === 'id') {
      const named = ids.in(value, Math.min(value.length, LONGEST_NAMES));
      if (named && !isAnchorOfHeading(element, value)) marks |= named;
    } else if (name === 'role') marks |= ROLES.get(value) ?? 0;
    else if (name === 'itemprop') marks |= joined(value.split(' '), (property) => PROPERTIES.get(property));
    else if (name === 'rel' && value.includes('author')) marks |= MARK.author | MARK.name;
    else if (name === 'style' && HIDDEN_STYLE.test(value)) marks |= MARK.hidden;
  }
  return marks;
}

export const isBlock = (node: PageNode): boolean => (marksOfTag(node) & MARK.block) !== 0;

export const isTextless = (node: PageNode): boolean =>
  node.kind === 'comment' || node.name === 'noscript' || (marksOfTag(node) & MARK.textless) !== 0;
