// What a page's own markup declares to be no part of its article's text.

import type { PageNode } from '../../markup/page-tree.js';
import type { NodeTest } from '../../markup/selectors/axes.js';
import { tagSet } from '../../markup/tag-rules.js';
import { MARK } from './marks.js';
import { contains, type Outline } from './outline.js';
import { SpanTotals } from './span-totals.js';
import { findTeasers } from './teasers.js';

/** How many of some elements are inside a node, itself included. */
type Counter = (node: PageNode) => number;

const NO_TEXT = MARK.furniture | MARK.foreign | MARK.footer | MARK.author | MARK.date | MARK.facts;
const NEVER_A_WRAPPER = tagSet('nav aside footer');
const CELL_TAGS = tagSet('tr td th');
const QUOTED_TAGS = tagSet('blockquote pre table');
const QUOTED_POST = /tweet|twitter|instagram|embed/;

/** A wrapper with more of the page's prose than this is kept, whatever its name. */
const LARGEST_SHARE = 0.4;
/** Higher, since some pages hide a second copy of their article. */
const LARGEST_HIDDEN_SHARE = 0.6;
/** Of a footer or the like, which may outweigh a short article. */
const LARGEST_SHARE_BESIDE = 0.85;
const LEAST_TEXT = 200;
const LONGEST_CAPTION = 400;
const LONGEST_PHRASE = 60;

const isQuotedPost = (node: PageNode): boolean =>
  node.name === 'blockquote' && QUOTED_POST.test(node.attribute('class') ?? '');

const sum = (nodes: readonly PageNode[], measure: (node: PageNode) => number): number =>
  nodes.reduce((total, node) => total + measure(node), 0);

function counterOf(elements: readonly PageNode[]): Counter {
  const totals = new SpanTotals();
  for (const { index } of elements) totals.add(index, 1);
  return totals.within;
}

function outermost(nodes: readonly PageNode[], test: (node: PageNode) => boolean): PageNode[] {
  let covered = 0;
  return nodes.filter((node) => {
    if (node.index < covered || !test(node)) return false;
    covered = node.end;
    return true;
  });
}

/** Readers' comments and a notice about cookies, which may be far longer than the article. */
function apartTest(outline: Outline, root: PageNode, bodies: Counter, headline: PageNode | undefined): NodeTest {
  const { is, prose, position } = outline;
  const followsText = (node: PageNode): boolean =>
    !!headline && position(node.index) - position(headline.index) > LONGEST_CAPTION;
  return (node) =>
    is(node, MARK.comments | MARK.consent) &&
    is(node, MARK.block) &&
    !is(node, MARK.code) &&
    !(headline && contains(node, headline)) &&
    (bodies(node) === 0 || prose(node) < prose(root) * LARGEST_SHARE || followsText(node));
}

function isInSentence({ is, length, prose }: Outline, node: PageNode): boolean {
  if (is(node, MARK.block) || length(node) >= LONGEST_PHRASE || !node.parent || prose(node.parent) === 0) return false;
  return /[\p{L},] ?$/u.test(node.previous?.value.slice(-2) ?? '');
}

/** Bare links in one inline element, with not even a comma between them, are a menu that opens on hover. */
function isHoverCard({ length, linked, nodes }: Outline, node: PageNode): boolean {
  if (node.name !== 'span' || length(node) < LONGEST_PHRASE || linked(node) < length(node)) return false;
  const inner = nodes.slice(node.index, Math.min(node.end, node.index + 40));
  return node.firstChild?.name !== 'a' && inner.filter(({ name }) => name === 'a').length >= 3;
}

function declaredFurniture(outline: Outline, root: PageNode, headline: PageNode | undefined): PageNode[] {
  const { is, length, prose, images } = outline;
  const quoted = outline.elements.filter((node) => QUOTED_TAGS.has(node.name));
  const bodies = counterOf(
    outline.elements.filter((node) => (is(node, MARK.body) && !is(node, MARK.comments)) || node.name === 'main'),
  );
  const [quotedMatter, quotedPosts] = [counterOf(quoted), counterOf(quoted.filter(isQuotedPost))];
  const isApart = apartTest(outline, root, bodies, headline);
  const weigh = prose(root) > 0 ? prose : length;
  const total = weigh(root) - sum(outermost(outline.marked, isApart), weigh);
  const share = (node: PageNode): number => weigh(node) / (total || 1);
  const isPicture = (node: PageNode): boolean =>
    is(node, MARK.picture) && images(node) > 0 && length(node) < LONGEST_CAPTION && quotedMatter(node) === 0;
  const isCaption = (node: PageNode): boolean => images(node) === 0 && !!node.parent && isPicture(node.parent);

  function holdsArticle(node: PageNode): boolean {
    if (headline && contains(node, headline)) return share(node) > LARGEST_SHARE || prose(node) > LONGEST_CAPTION;
    if (bodies(node) > 0) return share(node) > LARGEST_SHARE / 3;
    const isBeside = NEVER_A_WRAPPER.has(node.name) || is(node, MARK.footer | MARK.author);
    return share(node) > (isBeside && headline ? LARGEST_SHARE_BESIDE : LARGEST_SHARE);
  }

  let codeEnd = 0;
  return outermost(outline.elements, (node) => {
    // A highlighter's classes, such as "comment" and "meta", name parts of the code.
    if (is(node, MARK.code)) codeEnd = Math.max(codeEnd, node.end);
    if (node.index < codeEnd) return is(node, MARK.hidden);
    if (isApart(node)) return true;
    if (is(node, MARK.hidden) || isCaption(node) || isHoverCard(outline, node))
      return share(node) <= LARGEST_HIDDEN_SHARE;
    // A table's columns are often called "date" or "author".
    if (CELL_TAGS.has(node.name) && !is(node, MARK.foreign | MARK.footer | MARK.facts)) return false;
    if (!is(node, NO_TEXT) || quotedPosts(node) > 0) return false;
    if (!is(node, NO_TEXT & ~MARK.date) && length(node) > LONGEST_CAPTION) return false;
    const isMenu =
      NEVER_A_WRAPPER.has(node.name) ||
      (is(node, MARK.foreign) && !(headline && contains(node, headline)) && prose(node) < LEAST_TEXT / 2);
    if (isMenu && prose(node) <= LONGEST_CAPTION) return true;
    return !holdsArticle(node) && !isInSentence(outline, node);
  });
}

/** 1 at the index of each node that is furniture, or inside it. */
export function findFurniture(outline: Outline, root: PageNode, headline: PageNode | undefined): Uint8Array {
  const { is, prose } = outline;
  const dropped = new Uint8Array(outline.nodes.length);
  const declared = declaredFurniture(outline, root, headline);
  const left = prose(root) - sum(declared, prose);
  // Where next to nothing is left, a class such as "section--ads" was on the article's own parts.
  const isMisnamed = (node: PageNode): boolean =>
    left < LEAST_TEXT && prose(node) > LONGEST_CAPTION && !is(node, ~(MARK.furniture | MARK.block));
  for (const node of declared) if (!isMisnamed(node)) dropped.fill(1, node.index, node.end);
  const teasers = findTeasers(outline, headline).filter(({ index }) => !dropped[index]);
  if (left - sum(teasers, prose) >= LEAST_TEXT) for (const { index, end } of teasers) dropped.fill(1, index, end);
  return dropped;
}
