// Finds the lines of the article: the element that is densest in prose, and the parts beside it that continue it.

import type { PageNode } from '../../markup/page-tree.js';
import { tagSet } from '../../markup/tag-rules.js';
import type { Line } from './lines.js';
import { MARK } from './marks.js';
import { closest, contains, type Outline, type Span } from './outline.js';
import { isSentence, worthOf } from './prose.js';

/** These give their parent all their worth. Any other element with several parts gives half. */
const TEXT_TAGS = tagSet('p pre ul ol li dl dt dd blockquote h1 h2 h3 h4 h5 h6 table tbody tr');
const DECAY = 0.5;
/** On a page with less prose, any sidebar could outweigh the article. */
const SHORT_PAGE = 1000;
const LEAST_WORTH = 60;
/** Levels with other prose, none of which continues the article. */
const MOST_MISSES = 3;

interface Totals {
  /** The worth of the prose inside a node. */
  good(span: Span): number;
  /** The length of the other text inside it. */
  poor(span: Span): number;
}

function totalOf(outline: Outline, lines: readonly Line[], measure: (line: Line) => number): (span: Span) => number {
  const sums = new Float64Array(outline.nodes.length + 1);
  for (const line of lines) sums[line.first.index + 1] = measure(line);
  for (let index = 1; index < sums.length; index++) sums[index] = (sums[index] as number) + (sums[index - 1] as number);
  return (node) => (sums[node.end] as number) - (sums[node.index] as number);
}

/** The element with most prose close beneath it. One that follows the headline closely is preferred. */
function findCore(
  outline: Outline,
  lines: readonly Line[],
  { good, poor }: Totals,
  headline?: PageNode,
): PageNode | undefined {
  const scores = new Float64Array(outline.nodes.length);
  const parts = new Uint32Array(outline.nodes.length);
  const add = ({ index }: PageNode, score: number, count: number): void => {
    scores[index] = (scores[index] as number) + score;
    parts[index] = (parts[index] as number) + count;
  };
  for (const line of lines) add(line.block, worthOf(line), 1);
  let core: PageNode | undefined;
  let best = 0;
  for (const node of outline.elements.toReversed()) {
    const score = scores[node.index] as number;
    if (score === 0) continue;
    const isText = TEXT_TAGS.has(node.name);
    if (node.parent) add(node.parent, isText || parts[node.index] === 1 ? score : score * DECAY, 1);
    if (isText && node.name !== 'li') continue;
    let weighted = (score * good(node)) / (good(node) + poor(node) / 2);
    if (outline.is(node, MARK.body)) weighted *= 1.5;
    if (headline && node.end <= headline.index) weighted *= 0.3;
    else if (headline && node.index > headline.index) {
      const between = good({ index: headline.index, end: node.index });
      weighted /= 1 + between / 1500;
    }
    if (weighted > best) [core, best] = [node, weighted];
  }
  return core;
}

const nameOf = (node: PageNode | null): string =>
  `${node?.name}.${node?.attribute('class')?.replace(/\d+/g, '').trim() ?? ''}`;

/** Paragraphs of one article are marked up alike, however many blocks it is split into. */
function patternOf({ block }: Line): string {
  const own = nameOf(block);
  return `${nameOf(block.parent)}>${own}`;
}

function childrenOf(parent: PageNode): PageNode[] {
  const children: PageNode[] = [];
  for (let child = parent.firstChild; child; child = child.next) children.push(child);
  return children;
}

function firstLineFrom(lines: readonly Line[], index: number): number {
  let [low, high] = [0, lines.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((lines[middle] as Line).first.index < index) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Climbs from the core, and at each level takes in the siblings that continue it, with what lies between them. */
function extended(outline: Outline, lines: readonly Line[], totals: Totals, core: PageNode, headline?: PageNode): Span {
  const { good, poor } = totals;
  const sentences = lines.filter(isSentence);
  const patterns = new Set(sentences.filter(({ first }) => contains(core, first)).map(patternOf));
  const alike = totalOf(outline, sentences, (line) => (patterns.has(patternOf(line)) ? worthOf(line) : 0));
  const plain = totalOf(outline, sentences, (line) => (line.block.name === 'p' ? worthOf(line) : 0));
  const opensWithHeading = (node: PageNode): boolean => {
    const line = lines[firstLineFrom(lines, node.index)];
    return !!line && contains(node, line.first) && outline.is(line.block, MARK.heading) && line.linked === 0;
  };
  let span: Span = core;
  let misses = 0;
  for (let inner = core; inner.parent && misses < MOST_MISSES; inner = inner.parent) {
    const outer = inner.parent;
    const isPastHeadline = !!headline && contains(inner, headline);
    if (inner.name === 'main' || (inner.name === 'article' && (isPastHeadline || !headline))) break;
    if (good(outer) === good(inner)) continue;
    const isOpen = misses === 0 && !outline.is(inner, MARK.body);
    const isSection = isOpen && !isPastHeadline && opensWithHeading(inner);
    const continues = (part: PageNode): boolean => {
      if (part === inner) return true;
      if (good(part) === 0 || (headline && part.end <= headline.index)) return false;
      // A section's siblings are the other sections of a document, however short.
      if (
        isSection &&
        poor(part) < good(part) * 2 &&
        opensWithHeading(part) &&
        (part.index < inner.index || nameOf(part) === nameOf(inner))
      )
        return true;
      if (poor(part) > good(part)) return false;
      if (alike(part) * 2 > good(part) && (!isPastHeadline || good(part) > good(span) / 5)) return true;
      if (isOpen && outline.is(outer, MARK.body)) return true;
      if (
        outer.name === 'article' &&
        part.name === inner.name &&
        plain(part) === good(part) &&
        poor(part) * 10 < good(part) &&
        part.index > (headline?.end ?? 0) &&
        !outline.is(inner, MARK.body)
      )
        return true;
      if (!isOpen || isPastHeadline || poor(part) * 3 > good(part)) return false;
      return good(part) > good(span) / 4 || ((part.name === 'p' || part.kind === 'text') && good(part) > LEAST_WORTH);
    };
    const parts = childrenOf(outer).filter(continues);
    const [first = inner, last = inner] = [parts[0], parts.at(-1)];
    if (parts.length === 1) misses++;
    else span = { index: (first === inner ? span : first).index, end: (last === inner ? span : last).end };
  }
  return span;
}

/** Where there is next to no prose: the <article> or <main> around the headline, or else the whole page. */
function declaredPart(outline: Outline, root: PageNode, headline?: PageNode): PageNode {
  const isPart = (node: PageNode): boolean =>
    (node.name === 'article' || node.name === 'main' || node.attribute('role') === 'main') &&
    outline.length(node) > (headline ? outline.length(headline) : 0);
  return (headline ? closest(headline, isPart) : outline.elements.find(isPart)) ?? root;
}

/** Of the lines that are not furniture, those of the article's body. */
export function bodyLines(outline: Outline, root: PageNode, lines: readonly Line[], headline?: PageNode): Line[] {
  const totals = {
    good: totalOf(outline, lines, worthOf),
    poor: totalOf(outline, lines, (line) => line.linked),
  };
  const core = findCore(outline, lines, totals, headline);
  const part = declaredPart(outline, root, headline);
  if (
    !core ||
    totals.good(core) < LEAST_WORTH ||
    (headline && !contains(part, core) && totals.good(root) < SHORT_PAGE && totals.good(part) > totals.good(root) / 10)
  )
    return lines.filter(({ first }) => contains(part, first));
  const span = extended(outline, lines, totals, core, headline);
  return lines.filter(({ first }) => contains(span, first));
}
