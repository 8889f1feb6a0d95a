// Measures and marks a page's nodes once, so that later questions about a subtree take constant time.

import type { PageNode } from '../../markup/page-tree.js';
import { tagSet } from '../../markup/tag-rules.js';
import { isTextless, MARK, marksOf, marksOfTag } from './marks.js';
import type { Span } from './span-totals.js';

type Measure = (span: Span) => number;

export interface Outline {
  readonly nodes: readonly PageNode[];
  /** The elements that show text or a picture, other than those inside a menu. */
  readonly elements: readonly PageNode[];
  /** Those of them that have a mark other than `block`. */
  readonly marked: readonly PageNode[];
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

function visibleLength(value: string): number {
  const text = value.trim();
  if (text === '') return 0;
  const { length } = text;
  const middle = text.charCodeAt(length >> 1);
  return middle >= 0x3000 && middle < 0xd800 ? length * DENSE_SCRIPT : length;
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

/** The columns of a table that has a row for each node: the totals before it, and its own marks. */
const LENGTH = 0;
const LINKED = 1;
const PROSE = 2;
const IMAGES = 3;
const MARKS = 4;
const COLUMNS = 5;

const within = (table: Int32Array, column: number, { index, end }: Span): number =>
  (table[end * COLUMNS + column] as number) - (table[index * COLUMNS + column] as number);

/** Fills in the totals, and lists the elements outside scripts, controls and the like. */
function measure(nodes: readonly PageNode[], table: Int32Array): PageNode[] {
  const shown: PageNode[] = [];
  let [all, linked, prose, images, skippedUntil, linkUntil] = [0, 0, 0, 0, 0, 0];
  for (let index = 0; index < nodes.length; index++) {
    const node = nodes[index] as PageNode;
    if (index >= skippedUntil && node.kind === 'text') {
      const length = visibleLength(node.value);
      all += length;
      if (index < linkUntil) linked += length;
      else if (length >= SHORTEST_PROSE) prose += length;
    } else if (index >= skippedUntil && node.kind === 'element') {
      if (isUnread(node)) skippedUntil = node.end;
      else shown.push(node);
      if (node.name === 'img') images++;
      else if (node.name === 'a' && node.attribute('href') !== undefined) linkUntil = Math.max(linkUntil, node.end);
    }
    const row = (index + 1) * COLUMNS;
    table[row + LENGTH] = all;
    table[row + LINKED] = linked;
    table[row + PROSE] = prose;
    table[row + IMAGES] = images;
  }
  return shown;
}

/** Fills in the marks, and gives the outline's `elements`. */
function mark(shown: readonly PageNode[], table: Int32Array): PageNode[] {
  const elements: PageNode[] = [];
  let menuEnd = 0;
  // Icons and the entries of menus are most of a page's elements, and their classes are slow to read.
  for (let at = 0; at < shown.length; at++) {
    const node = shown[at] as PageNode;
    const size = within(table, LENGTH, node);
    const cell = node.index * COLUMNS + MARKS;
    if (node.index < menuEnd || (size === 0 && within(table, IMAGES, node) === 0 && !DATE_TAGS.has(node.name))) {
      table[cell] = marksOfTag(node);
      continue;
    }
    const isMenu =
      size > SHORTEST_MENU && within(table, LINKED, node) > size * MENU_LINK_SHARE && MENU_TAGS.has(node.name);
    if (isMenu) menuEnd = node.end;
    table[cell] = marksOf(node) | (isMenu ? MARK.menu : 0);
    elements.push(node);
  }
  return elements;
}

function readOutline({ tree: { nodes } }: PageNode): Outline {
  const table = new Int32Array((nodes.length + 1) * COLUMNS);
  const elements = mark(measure(nodes, table), table);
  const is: Outline['is'] = (node, wanted) => ((table[node.index * COLUMNS + MARKS] as number) & wanted) !== 0;
  return {
    nodes,
    elements,
    marked: elements.filter((node) => is(node, ~MARK.block)),
    is,
    position: (index) => table[index * COLUMNS + LENGTH] as number,
    length: (span) => within(table, LENGTH, span),
    linked: (span) => within(table, LINKED, span),
    prose: (span) => within(table, PROSE, span),
    images: (span) => within(table, IMAGES, span),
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
