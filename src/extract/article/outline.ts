// Measures and marks a page's nodes once, so that later questions about a subtree take constant time.

import type { PageNode } from '../../markup/page-tree.js';
import { tagSet } from '../../markup/tag-rules.js';
import { isTextless, MARK, marksOf, marksOfTag } from './marks.js';

/** A range of node indexes, such as a node with all that is inside it. */
export type Span = Pick<PageNode, 'index' | 'end'>;

type Measure = (span: Span) => number;

export interface Outline {
  readonly nodes: readonly PageNode[];
  /** The elements that show text or a picture, other than those inside a menu. */
  readonly elements: readonly PageNode[];
  /** Whether the node has any of these marks. */
  is(node: PageNode, marks: number): boolean;
  /** Characters of visible text before a node's index. */
  position(index: number): number;
  /** Characters of visible text inside a node. */
  readonly length: Measure;
  readonly linked: Measure;
  /** Outside links, in runs long enough to be sentences rather than labels. */
  readonly prose: Measure;
  readonly images: Measure;
  /** How many elements inside a node, itself included, pass a test. Making the counter takes a pass. */
  counter(test: (element: PageNode) => boolean): Measure;
}

const SHORTEST_PROSE = 40;
/** A Chinese, Japanese or Korean character says about as much as this many letters. */
const DENSE_SCRIPT = 2;
const LONGEST_PLEA = 600;
const SHORTEST_MENU = 150;
const MENU_LINK_SHARE = 0.95;
const MENU_TAGS = tagSet('ul nav');
/** These may hold a date in an attribute alone. */
const DATE_TAGS = tagSet('time abbr');

const within =
  (totals: Uint32Array): Measure =>
  (node) =>
    (totals[node.end] as number) - (totals[node.index] as number);

function visibleLength(value: string): number {
  const text = value.trim();
  const middle = text.charCodeAt(text.length >> 1);
  return middle >= 0x3000 && middle < 0xd800 ? text.length * DENSE_SCRIPT : text.length;
}

function isPleaForScripts(noscript: PageNode): boolean {
  const text = noscript.end - noscript.index < LONGEST_PLEA ? noscript.text().trim() : '';
  return text.length < LONGEST_PLEA && /javascript|\bJS\b|browser/i.test(text);
}

/** The sign that links to the heading beside it. */
const isPermalink = ({ name, lastChild }: PageNode): boolean =>
  name === 'a' &&
  !!lastChild &&
  lastChild.value.length <= 2 &&
  /^(?:[¶#§]|🔗)$/u.test(lastChild.value) &&
  !lastChild.previous;

/** Whether a reader sees none of the text in it. Some sites put the whole page in a <noscript>. */
export const isUnread = (node: PageNode): boolean =>
  node.name === 'noscript' ? isPleaForScripts(node) : isTextless(node) || isPermalink(node);

type Measures = Pick<Outline, 'position' | 'length' | 'linked' | 'prose' | 'images'>;

/** Also lists the elements outside scripts, controls and the like. */
function measure(nodes: readonly PageNode[]): Measures & { readonly shown: PageNode[] } {
  const totals = (): Uint32Array => new Uint32Array(nodes.length + 1);
  const [all, linked, prose, images] = [totals(), totals(), totals(), totals()];
  const shown: PageNode[] = [];
  let [allSum, linkedSum, proseSum, imageSum, skippedUntil, linkUntil] = [0, 0, 0, 0, 0, 0];
  for (let index = 0; index < nodes.length; index++) {
    const node = nodes[index] as PageNode;
    if (index >= skippedUntil && node.kind === 'text') {
      const length = visibleLength(node.value);
      allSum += length;
      if (index < linkUntil) linkedSum += length;
      else if (length >= SHORTEST_PROSE) proseSum += length;
    } else if (index >= skippedUntil && node.kind === 'element') {
      if (isUnread(node)) skippedUntil = node.end;
      else shown.push(node);
      if (node.name === 'img') imageSum++;
      else if (node.name === 'a' && node.attribute('href') !== undefined) linkUntil = Math.max(linkUntil, node.end);
    }
    all[index + 1] = allSum;
    linked[index + 1] = linkedSum;
    prose[index + 1] = proseSum;
    images[index + 1] = imageSum;
  }
  const position = (index: number): number => all[index] as number;
  return { shown, position, length: within(all), linked: within(linked), prose: within(prose), images: within(images) };
}

function readOutline({ tree: { nodes } }: PageNode): Outline {
  const { shown, ...measures } = measure(nodes);
  const { length, linked, images } = measures;
  const marks = new Uint32Array(nodes.length);
  const elements: PageNode[] = [];
  let menuEnd = 0;
  // Icons and the entries of menus are most of a page's elements, and their classes are slow to read.
  for (const node of shown) {
    const size = length(node);
    if (node.index < menuEnd || (size === 0 && images(node) === 0 && !DATE_TAGS.has(node.name))) {
      marks[node.index] = marksOfTag(node);
      continue;
    }
    const isMenu = size > SHORTEST_MENU && linked(node) > size * MENU_LINK_SHARE && MENU_TAGS.has(node.name);
    if (isMenu) menuEnd = node.end;
    marks[node.index] = marksOf(node) | (isMenu ? MARK.menu : 0);
    elements.push(node);
  }
  return {
    ...measures,
    nodes,
    elements,
    is: (node, wanted) => ((marks[node.index] as number) & wanted) !== 0,
    counter(test) {
      const counts = new Uint32Array(nodes.length + 1);
      for (const element of elements) if (test(element)) counts[element.index + 1] = 1;
      for (let at = 1; at < counts.length; at++) counts[at] = (counts[at] as number) + (counts[at - 1] as number);
      return within(counts);
    },
  };
}

export const outlineOf = (node: PageNode): Outline => node.tree.once(readOutline);

export const contains = (outer: Span, inner: Span): boolean => outer.index <= inner.index && inner.index < outer.end;

/** The node or its nearest ancestor that passes a test, no more than `levels` up. */
export function closest(node: PageNode, test: (node: PageNode) => boolean, levels = Infinity): PageNode | undefined {
  let left = levels;
  for (let outer: PageNode | null = node; outer && left-- >= 0; outer = outer.parent) if (test(outer)) return outer;
  return undefined;
}
