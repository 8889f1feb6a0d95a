// One pass over a page that marks and measures its nodes, so that later questions about a subtree take constant time.

import type { PageNode } from '../../markup/page-tree.js';
import { MARK, marksOf } from './marks.js';

/** A range of node indexes, such as a node with all that is inside it. */
export type Span = Pick<PageNode, 'index' | 'end'>;

type Measure = (span: Span) => number;

export interface Outline {
  readonly nodes: readonly PageNode[];
  /** The elements outside scripts, controls and the like. */
  readonly elements: readonly PageNode[];
  /** Whether the node has any of these marks. */
  is(node: PageNode, marks: number): boolean;
  /** Characters of visible text before a node's index. */
  position(index: number): number;
  /** Characters of visible text inside a node. */
  readonly length: Measure;
  readonly linked: Measure;
  /** Outside links and readers' comments, in runs long enough to be sentences rather than labels. */
  readonly prose: Measure;
  readonly images: Measure;
  /** How many elements inside a node, itself included, pass a test. Making the counter takes a pass. */
  counter(test: (element: PageNode) => boolean): Measure;
}

const SHORTEST_PROSE = 40;
/** A Chinese, Japanese or Korean character says about as much as this many letters. */
const DENSE_SCRIPT = 2;
const LONGEST_PLEA = 600;

const within =
  (totals: Uint32Array): Measure =>
  (node) =>
    (totals[node.end] as number) - (totals[node.index] as number);

function visibleLength(value: string): number {
  const text = value.trim();
  const middle = text.charCodeAt(text.length >> 1);
  return middle >= 0x3000 && middle < 0xd800 ? text.length * DENSE_SCRIPT : text.length;
}

function isPleaForScripts(node: PageNode): boolean {
  if (node.name !== 'noscript' || node.parent?.name === 'noscript') return false;
  const text = node.text().trim();
  return text.length < LONGEST_PLEA && /javascript|\bJS\b|browser/i.test(text);
}

function readOutline({ tree: { nodes } }: PageNode): Outline {
  const totals = (): Uint32Array => new Uint32Array(nodes.length + 1);
  const [marks, all, linked, prose, images] = [totals(), totals(), totals(), totals(), totals()];
  const elements: PageNode[] = [];
  let [allSum, linkedSum, proseSum, imageSum, skippedUntil, linkUntil] = [0, 0, 0, 0, 0, 0];
  for (let index = 0; index < nodes.length; index++) {
    const node = nodes[index] as PageNode;
    if (index >= skippedUntil && node.kind === 'text') {
      const length = visibleLength(node.value);
      allSum += length;
      if (index < linkUntil) linkedSum += length;
      else if (length >= SHORTEST_PROSE) proseSum += length;
    } else if (index >= skippedUntil && node.kind === 'element') {
      const own = isPleaForScripts(node) ? MARK.textless : marksOf(node);
      marks[index] = own;
      if (own & MARK.textless) skippedUntil = node.end;
      else elements.push(node);
      if (node.name === 'img') imageSum++;
      else if (node.name === 'a' && node.attribute('href') !== undefined) linkUntil = Math.max(linkUntil, node.end);
    }
    all[index + 1] = allSum;
    linked[index + 1] = linkedSum;
    prose[index + 1] = proseSum;
    images[index + 1] = imageSum;
  }
  return {
    nodes,
    elements,
    is: (node, wanted) => ((marks[node.index] as number) & wanted) !== 0,
    position: (index) => all[index] as number,
    length: within(all),
    linked: within(linked),
    prose: within(prose),
    images: within(images),
    counter(test) {
      const counts = totals();
      for (const element of elements) if (test(element)) counts[element.index + 1] = 1;
      for (let index = 1; index < counts.length; index++)
        counts[index] = (counts[index] as number) + (counts[index - 1] as number);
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
