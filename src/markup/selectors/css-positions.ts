import nthCheck from 'nth-check';
import type { PageNode } from '../page-tree.js';
import { alongAxis, type NodeTest } from './axes.js';

/** Where an element stands among its siblings, and among those of its name, counting from 0. */
interface Place {
  child: number;
  'last-child': number;
  'of-type': number;
  'last-of-type': number;
}

const noPlaces = (): Map<PageNode, Place> => new Map();

export const isElement: NodeTest = (node) => node.kind === 'element';

// All the siblings are counted at once, or a long list would cost its length squared.
function placeSiblings(element: PageNode, places: Map<PageNode, Place>): void {
  const siblings = element.parent ? alongAxis(element.parent, 'child', isElement) : [element];
  const totals = new Map<string, number>();
  const ofType = siblings.map(({ name }) => {
    const before = totals.get(name) ?? 0;
    totals.set(name, before + 1);
    return before;
  });
  siblings.forEach((sibling, at) => {
    const before = ofType[at] ?? 0;
    places.set(sibling, {
      child: at,
      'last-child': siblings.length - 1 - at,
      'of-type': before,
      'last-of-type': (totals.get(sibling.name) ?? 0) - 1 - before,
    });
  });
}

export function nthTest(counted: keyof Place, formula: string): NodeTest {
  const fits = nthCheck(formula);
  return (element) => {
    const places = element.tree.once(noPlaces);
    if (!places.has(element)) placeSiblings(element, places);
    return fits((places.get(element) as Place)[counted]);
  };
}
