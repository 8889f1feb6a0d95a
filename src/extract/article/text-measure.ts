import type { PageNode } from '../../markup/page-tree.js';
import type { NodeTest } from '../../markup/selectors/axes.js';

/** Characters of visible text inside a node, each in constant time. */
export interface TextMeasure {
  all(node: PageNode): number;
  linked(node: PageNode): number;
  /** Outside links, in runs long enough to be sentences rather than labels. */
  prose(node: PageNode): number;
}

const SHORTEST_PROSE = 40;

const within =
  (totals: Uint32Array) =>
  (node: PageNode): number =>
    (totals[node.end] ?? 0) - (totals[node.index] ?? 0);

export function measureText(root: PageNode, isSkipped: NodeTest): TextMeasure {
  const { nodes } = root.tree;
  const runningTotal = (): Uint32Array => new Uint32Array(nodes.length + 1);
  const [all, linked, prose] = [runningTotal(), runningTotal(), runningTotal()];
  let skippedUntil = 0;
  let linkUntil = 0;
  for (const node of nodes) {
    const { index } = node;
    if (index >= skippedUntil && isSkipped(node)) skippedUntil = node.end;
    if (node.name === 'a' && node.attribute('href') !== undefined) linkUntil = Math.max(linkUntil, node.end);
    const length = node.kind === 'text' && index >= skippedUntil ? node.value.trim().length : 0;
    const inLink = index < linkUntil;
    all[index + 1] = (all[index] ?? 0) + length;
    linked[index + 1] = (linked[index] ?? 0) + (inLink ? length : 0);
    prose[index + 1] = (prose[index] ?? 0) + (!inLink && length >= SHORTEST_PROSE ? length : 0);
  }
  return { all: within(all), linked: within(linked), prose: within(prose) };
}

/** How many nodes in a subtree, its top included, pass a test. Each answer takes constant time. */
export function countWithin(root: PageNode, test: NodeTest): (node: PageNode) => number {
  const totals = new Uint32Array(root.tree.nodes.length + 1);
  for (const node of root.tree.nodes) totals[node.index + 1] = (totals[node.index] ?? 0) + Number(test(node));
  return within(totals);
}
