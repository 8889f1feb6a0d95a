import type { PageNode } from '../page-tree.js';
import { type Axis, alongAxis, inDocumentOrder, type NodeTest, stepFrom } from './axes.js';
import { asBoolean, type Expression, nodesOf, type Value } from './xpath-values.js';

export interface Step {
  readonly axis: Axis;
  readonly test: NodeTest;
  readonly predicates: readonly Expression[];
}

type Advance = (contexts: readonly PageNode[]) => PageNode[];

export const anyNode: NodeTest = () => true;

/** What `//` stands for. */
export const ANY_DEPTH: Step = { axis: 'descendant-or-self', test: anyNode, predicates: [] };

const countsPositions = (predicate: Expression): boolean => predicate.type === 'number' || !!predicate.positional;

function keepMatching(nodes: PageNode[], predicate: Expression): PageNode[] {
  return nodes.filter((node, at) => {
    const value = predicate.evaluate(node, at + 1, nodes.length);
    return typeof value === 'number' ? value === at + 1 : asBoolean(value);
  });
}

function compileStep({ axis, test, predicates }: Step): Advance {
  const firstCounting = predicates.findIndex(countsPositions);
  const plain = firstCounting < 0 ? predicates : predicates.slice(0, firstCounting);
  const passes: NodeTest =
    plain.length === 0
      ? test
      : (node) => test(node) && plain.every((predicate) => asBoolean(predicate.evaluate(node, 1, 1)));
  if (firstCounting < 0) return (contexts) => stepFrom(contexts, axis, passes);

  // `following-sibling::td[1]` stops at the first cell, or a long table would cost its length squared.
  const counting = predicates.slice(firstCounting);
  const limit = typeof counting[0]?.constant === 'number' ? counting[0].constant : Infinity;
  return (contexts) =>
    inDocumentOrder(contexts.flatMap((from) => counting.reduce(keepMatching, alongAxis(from, axis, passes, limit))));
}

/** `//a` is one pass over the descendants, unless a predicate counts positions among siblings. */
function shortened(steps: readonly Step[]): Step[] {
  const short: Step[] = [];
  for (const step of steps) {
    const merges = short.at(-1) === ANY_DEPTH && step.axis === 'child' && !step.predicates.some(countsPositions);
    if (merges) short.pop();
    short.push(merges ? { ...step, axis: 'descendant' } : step);
  }
  return short;
}

export const CONTEXT_NODE: Expression = { type: 'nodes', evaluate: (node) => [node] };

export function path(start: Expression, steps: readonly Step[]): Expression {
  const startNodes = nodesOf(start, '"/"');
  const advances = shortened(steps).map(compileStep);
  return {
    type: 'nodes',
    evaluate: (...at) => advances.reduce((nodes, advance) => advance(nodes), startNodes(...at)),
  };
}

/** Evaluated once a page, however many rows or predicates ask for it. */
export function absolutePath(steps: readonly Step[]): Expression {
  const relative = path(CONTEXT_NODE, steps);
  const fromDocument = (document: PageNode): Value => relative.evaluate(document, 1, 1);
  return { type: 'nodes', evaluate: ({ tree }) => tree.once(fromDocument) };
}

export function filtered(source: Expression, predicates: readonly Expression[]): Expression {
  if (predicates.length === 0) return source;
  const sourceNodes = nodesOf(source, 'a predicate');
  return { type: 'nodes', evaluate: (...at) => predicates.reduce(keepMatching, sourceNodes(...at)) };
}
