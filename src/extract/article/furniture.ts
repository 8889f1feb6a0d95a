// What a page's own markup declares to be no part of its article.

import type { PageNode } from '../../markup/page-tree.js';
import type { NodeTest } from '../../markup/selectors/axes.js';
import { tagSet } from '../../markup/tag-rules.js';
import { countWithin, measureText } from './text-measure.js';

const TEXTLESS_TAGS = tagSet(
  'script style noscript template title meta link base svg canvas iframe object video audio button input select textarea',
);
const FURNITURE_TAGS = tagSet('nav aside footer header dialog menu form label');
const NEVER_A_WRAPPER = tagSet('nav aside footer');
const FURNITURE_ROLES = tagSet(
  'navigation complementary contentinfo banner search dialog alertdialog menu toolbar tooltip',
);
const FURNITURE_PROPERTIES = tagSet('author datePublished dateModified publisher keywords caption comment headline');
const FURNITURE_WORDS = tagSet(
  [
    'caption captions credit credits copyright gallery slideshow carousel',
    'byline author bio timestamp date meta tags breadcrumb breadcrumbs',
    'share sharing social newsletter subscribe subscription signup cta print',
    'related recommended recommendations trending popular promo teaser pullquote',
    'ad ads advert advertisement advertising sponsored cookie cookies consent modal popup tooltip',
    'nav navigation pagination comments disclaimer nocontent',
  ].join(' '),
);
const PICTURE_WORDS = tagSet('image img photo picture figure');
const QUOTED_TAGS = tagSet('blockquote pre table');
const BODY_CLASS = /(?:article|entry|post|story)[-_]*(?:body|content|text)(?:\s|$)/i;
// Classes such as "tag-social" or "has-ads" describe an article rather than name a part of the page.
const DESCRIPTIVE_CLASS = /^(?:tag|category|has|with|no|is)[-_]/;
const HIDDEN_CLASS = /(?:^|\s)(?:sr-only|visually-?hidden|screen-reader-text)(?:\s|$)/;
const HIDDEN_STYLE = /display:\s*none|visibility:\s*hidden/i;
const QUOTED_POST = /tweet|twitter|instagram|embed/;

/** A wrapper with more of the page's prose than this is kept, whatever its name. */
const LARGEST_SHARE = 0.3;
/** Higher, since some pages hide a second copy of their article. */
const LARGEST_HIDDEN_SHARE = 0.6;
const LONGEST_CAPTION = 400;
const LONGEST_PHRASE = 60;

export const isTextless: NodeTest = (node) => node.kind === 'comment' || TEXTLESS_TAGS.has(node.name);

function isNamed(node: PageNode, words: ReadonlySet<string>): boolean {
  const names = `${node.attribute('class') ?? ''} ${node.attribute('id') ?? ''}`.trim();
  if (names === '') return false;
  return names
    .replace(/([a-z])([A-Z])/g, '$1-$2')
    .toLowerCase()
    .split(/\s+/)
    .some((name) => !DESCRIPTIVE_CLASS.test(name) && name.split(/[^a-z]+/).some((word) => words.has(word)));
}

function isDeclaredFurniture(node: PageNode): boolean {
  return (
    FURNITURE_TAGS.has(node.name) ||
    FURNITURE_ROLES.has(node.attribute('role') ?? '') ||
    FURNITURE_PROPERTIES.has(node.attribute('itemprop') ?? '') ||
    HIDDEN_CLASS.test(node.attribute('class') ?? '') ||
    isNamed(node, FURNITURE_WORDS)
  );
}

const isHidden: NodeTest = (node) =>
  node.attribute('hidden') !== undefined || HIDDEN_STYLE.test(node.attribute('style') ?? '');
const isComments: NodeTest = (node) =>
  /^(?:comments|comment-?list|disqus_thread)$/.test(node.attribute('id') ?? node.attribute('class') ?? '');
const isImage: NodeTest = (node) => node.name === 'img';
const isQuotedMatter: NodeTest = (node) => QUOTED_TAGS.has(node.name);
const marksArticle: NodeTest = (node) =>
  node.name === 'h1' ||
  node.name === 'main' ||
  node.attribute('itemprop') === 'articleBody' ||
  BODY_CLASS.test(node.attribute('class') ?? '');

export const isQuotedPost: NodeTest = (node) =>
  node.name === 'blockquote' && QUOTED_POST.test(node.attribute('class') ?? '');

export function furnitureTest(root: PageNode): NodeTest {
  const text = measureText(root, (node) => isTextless(node) || isComments(node));
  const weigh = text.prose(root) > 0 ? text.prose : text.all;
  const share = (node: PageNode): number => weigh(node) / (weigh(root) || 1);
  const images = countWithin(root, isImage);
  const links = countWithin(root, (node) => node.name === 'a');
  const quotedMatter = countWithin(root, isQuotedMatter);
  const quotedPosts = countWithin(root, isQuotedPost);
  const articleMarks = countWithin(root, marksArticle);

  const isInSentence: NodeTest = (node) =>
    node.parent?.name === 'p' &&
    text.all(node) < LONGEST_PHRASE &&
    /\p{L} ?$/u.test(node.previous?.value.slice(-2) ?? '');
  const isPicture: NodeTest = (node) =>
    images(node) > 0 && text.all(node) < LONGEST_CAPTION && (node.name === 'figure' || isNamed(node, PICTURE_WORDS));
  const isCaption: NodeTest = (node) =>
    node.name === 'figcaption' || (images(node) + quotedMatter(node) === 0 && !!node.parent && isPicture(node.parent));
  // Bare links in one inline element, with not even a comma between them, are a menu that opens on hover.
  const isHoverCard: NodeTest = (node) =>
    node.name === 'span' && links(node) >= 3 && text.linked(node) === text.all(node) && node.firstChild?.name !== 'a';

  return (node) => {
    if (isTextless(node)) return true;
    if (node.kind !== 'element') return false;
    if (isHidden(node)) return share(node) <= LARGEST_HIDDEN_SHARE;
    if (isCaption(node) || isHoverCard(node)) return share(node) <= LARGEST_HIDDEN_SHARE;
    if (!isDeclaredFurniture(node)) return false;
    if (NEVER_A_WRAPPER.has(node.name) && text.prose(node) <= LONGEST_CAPTION) return quotedPosts(node) === 0;
    const holdsArticle = share(node) > LARGEST_SHARE || (articleMarks(node) > 0 && text.prose(node) > LONGEST_CAPTION);
    return !holdsArticle && !isInSentence(node) && quotedPosts(node) === 0;
  };
}
