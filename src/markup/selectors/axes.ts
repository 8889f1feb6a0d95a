import { PageNode } from '../page-tree.js';

export type NodeTest = (node: PageNode) => boolean;

/** Offers an axis's nodes, nearest first, until `visit` returns true. */
type Walk = (from: PageNode, visit: NodeTest) => void;

function walkRange(from: PageNode, start: number, end: number, visit: NodeTest): void {
  const { nodes } = from.tree;
  for (let index = start; index < end; index++) if (visit(nodes[index] as PageNode)) return;
}

function walkUp(start: PageNode | null, visit: NodeTest): void {
  for (let node = start; node && !visit(node); ) node = node.parent;
}

function walkRight(start: PageNode | null, visit: NodeTest): void {
  for (let node = start; node && !visit(node); ) node = node.next;
}

const WALKS = {
  self: (from, visit) => void visit(from),
  parent: (from, visit) => void (from.parent && visit(from.parent)),
  child: (from, visit) => walkRight(from.firstChild, visit),
  descendant: (from, visit) => walkRange(from, from.index + 1, from.end, visit),
  'descendant-or-self': (from, visit) => void (visit(from) || walkRange(from, from.index + 1, from.end, visit)),
  ancestor: (from, visit) => walkUp(from.parent, visit),
  'ancestor-or-self': walkUp,
  'following-sibling': (from, visit) => walkRight(from.next, visit),
  'preceding-sibling': (from, visit) => {
    for (let node = from.previous; node && !visit(node); ) node = node.previous;
  },
  following: (from, visit) => walkRange(from, from.end, from.tree.nodes.length, visit),
  preceding: (from, visit) => {
    for (let index = from.index - 1; index > 0; index--) {
      const node = from.tree.nodes[index] as PageNode;
      if (node.end <= from.index && visit(node)) return;
    }
  },
  attribute: (from, visit) => {
    from.attributes.some(({ name, value }, position) => {
      const node = new PageNode(from.tree, from, from.index, 'attribute', name, value ?? '');
      node.slot = position + 1;
      return visit(node);
    });
  },
} satisfies Record<string, Walk>;

export type Axis = keyof typeof WALKS;

export function isAxis(name: string): name is Axis {
  return Object.hasOwn(WALKS, name);
}

/** Up to `limit` nodes that pass the test, nearest first. */
export function alongAxis(from: PageNode, axis: Axis, test: NodeTest, limit = Infinity): PageNode[] {
  const found: PageNode[] = [];
  WALKS[axis](from, (node) => test(node) && found.push(node) >= limit);
  return found;
}

const compareOrder = (left: PageNode, right: PageNode): number => left.index - right.index || left.slot - right.slot;

export function inDocumentOrder(nodes: PageNode[]): PageNode[] {
  const followsPrevious = (node: PageNode, at: number): boolean =>
    at === 0 || compareOrder(nodes[at - 1] as PageNode, node) < 0;
  return nodes.every(followsPrevious) ? nodes : nodes.sort(compareOrder).filter(followsPrevious);
}

/** The nodes that are not inside an earlier one. */
export function outermost(nodes: readonly PageNode[]): PageNode[] {
  let covered = 0;
  return nodes.filter((node) => {
    if (node.kind === 'attribute') return true;
    if (node.index < covered) return false;
    covered = node.end;
    return true;
  });
}

/** As `stepFrom`, for elements of one name at or below the contexts. It spares the other nodes a call of `test`. */
export function namedBelow(contexts: readonly PageNode[], name: string, orSelf: boolean, test: NodeTest): PageNode[] {
  const found: PageNode[] = [];
  for (const { tree, kind, index: start, end } of outermost(contexts)) {
    if (kind === 'attribute') continue;
    for (let index = orSelf ? start : start + 1; index < end; index++) {
      const node = tree.nodes[index] as PageNode;
      if (node.name === name && test(node)) found.push(node);
    }
  }
  return found;
}

/** Everything on an axis from any of the contexts, which are in document order. No stretch is walked twice. */
export function stepFrom(contexts: readonly PageNode[], axis: Axis, test: NodeTest): PageNode[] {
  const found: PageNode[] = [];
  const collect = (node: PageNode): boolean => {
    if (test(node)) found.push(node);
    return false;
  };
  const walk: Walk = WALKS[axis];
  if (contexts.length === 1 || axis === 'child' || axis === 'attribute' || axis === 'self') {
    for (const context of contexts) walk(context, collect);
  } else if (axis === 'descendant' || axis === 'descendant-or-self') {
    for (const context of outermost(contexts)) walk(context, collect);
  } else {
    // On the other axes, whatever lies beyond a node that was already met has been met too.
    const met = new Set<PageNode>();
    const collectNew = (node: PageNode): boolean => met.size === met.add(node).size || collect(node);
    for (const context of axis === 'preceding' ? contexts.slice(-1) : contexts) walk(context, collectNew);
  }
  return inDocumentOrder(found);
}
