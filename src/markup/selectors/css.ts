// CSS as parsel means it: matched left to right from the context element, which may itself match, and never from
// that element's ancestors.
import { isTraversal, type PseudoElement, parse, type Selector, SelectorType } from 'css-what';
import { interned } from '../names.js';
import type { PageNode } from '../page-tree.js';
import { type Axis, alongAxis, inDocumentOrder, type NodeTest, namedBelow, stepFrom } from './axes.js';
import { isElement } from './css-positions.js';
import { allOf, attributeTest, pseudoClassTest, tagTest, unquoted } from './css-tests.js';

type Advance = (contexts: PageNode[]) => PageNode[];

/** The tests on one element, and the combinator that leads to it. */
interface Compound {
  readonly combinator: SelectorType | null;
  readonly parts: Selector[];
}

const AXES = new Map<SelectorType | null, Axis>([
  [SelectorType.Descendant, 'descendant'],
  [SelectorType.Child, 'child'],
  [SelectorType.Sibling, 'following-sibling'],
]);

const isText: NodeTest = (node) => node.kind === 'text';
const isScope = (part: Selector): boolean => part.type === SelectorType.Pseudo && part.name === 'scope';

function compounds(selector: readonly Selector[]): Compound[] {
  const all: Compound[] = [];
  for (const part of selector) {
    if (isTraversal(part)) all.push({ combinator: part.type, parts: [] });
    else if (all.length === 0) all.push({ combinator: null, parts: [part] });
    else all.at(-1)?.parts.push(part);
  }
  if (all.some(({ parts }) => parts.length === 0)) throw new Error('a combinator has nothing after it');
  return all;
}

/** Whether an element is the subject of a selector, as `:not(nav a)` asks. */
function subjectTest(selector: readonly Selector[]): NodeTest {
  const [only, ...others] = compounds(selector);
  if (only && others.length === 0) return compoundTest(only.parts);
  const find = chain(compounds(selector), 'descendant-or-self');
  const subjects = (document: PageNode): Set<PageNode> => new Set(find([document]));
  return (node) => node.tree.once(subjects).has(node);
}

function selectorListTest(name: string, selectors: readonly Selector[][]): NodeTest {
  if (name === 'has') {
    const finds = selectors.map((selector) => chain(compounds(selector), 'descendant'));
    return (node) => finds.some((find) => find([node]).length > 0);
  }
  if (!['not', 'is', 'where', 'matches'].includes(name)) throw new Error(`unknown pseudo-class :${name}`);
  const tests = selectors.map(subjectTest);
  return (node) => tests.some((test) => test(node)) !== (name === 'not');
}

function partTest(part: Selector): NodeTest {
  if (part.type === SelectorType.Tag) return tagTest(part.namespace ? `${part.namespace}:${part.name}` : part.name);
  if (part.type === SelectorType.Attribute) return attributeTest(part);
  if (part.type === SelectorType.PseudoElement) throw new Error(`::${part.name} must end the selector`);
  if (part.type !== SelectorType.Pseudo) return isElement;
  return Array.isArray(part.data) ? selectorListTest(part.name, part.data) : pseudoClassTest(part.name, part.data);
}

function compoundTest(parts: readonly Selector[]): NodeTest {
  const tests = parts.map(partTest);
  return allOf(parts[0]?.type === SelectorType.Tag ? tests : [isElement, ...tests]);
}

function advanceBy({ combinator, parts }: Compound, firstAxis: Axis): Advance {
  const scoped = combinator === null && parts.some(isScope);
  const test = compoundTest(scoped ? parts.filter((part) => !isScope(part)) : parts);
  if (combinator === SelectorType.Adjacent) {
    return (contexts) =>
      inDocumentOrder(contexts.flatMap((from) => alongAxis(from, 'following-sibling', isElement, 1)).filter(test));
  }
  const axis = combinator === null ? firstAxis : AXES.get(combinator);
  if (!axis) throw new Error('the combinators are a space, ">", "+" and "~"');
  const [tag] = parts;
  if (!scoped && tag?.type === SelectorType.Tag && !tag.namespace && axis.startsWith('descendant')) {
    const lowered = interned(tag.name.toLowerCase());
    const orSelf = axis === 'descendant-or-self';
    return (contexts) => namedBelow(contexts, contexts[0]?.tree.isXml ? tag.name : lowered, orSelf, test);
  }
  return (contexts) => stepFrom(contexts, scoped ? 'self' : axis, test);
}

function chain(steps: readonly Compound[], firstAxis: Axis): Advance {
  const advances = steps.map((step) => advanceBy(step, firstAxis));
  return (contexts) => advances.reduce((nodes, advance) => advance(nodes), contexts);
}

function pseudoElement({ name, data }: PseudoElement): Advance {
  if (name === 'text' && data === null) return (elements) => stepFrom(elements, 'child', isText);
  if (name !== 'attr') throw new Error(`unknown pseudo-element ::${name}; there are ::text and ::attr(NAME)`);
  const attribute = unquoted(data ?? '');
  if (!/^[^\s,]+$/.test(attribute)) throw new Error('::attr() needs the name of one attribute');
  return (elements) => stepFrom(elements, 'attribute', (node) => node.name === attribute);
}

function compileSelector(selector: readonly Selector[]): Advance {
  const steps = compounds(selector);
  const last = steps.at(-1);
  const ending = last?.parts.at(-1);
  if (!last || ending?.type !== SelectorType.PseudoElement) return chain(steps, 'descendant-or-self');
  last.parts.pop();
  const finish = pseudoElement(ending);
  // In `div ::text` and `div *::text`, the div's own text counts too.
  const takesAll =
    last.combinator === SelectorType.Descendant && last.parts.every((part) => part.type === SelectorType.Universal);
  const find = chain(takesAll ? steps.slice(0, -1) : steps, 'descendant-or-self');
  return (contexts) => finish(takesAll ? stepFrom(find(contexts), 'descendant-or-self', isElement) : find(contexts));
}

/** Throws an Error that says in one line what is wrong. */
export function compileCss(source: string): (context: PageNode) => PageNode[] {
  if (/^\s*\(*\.?\//.test(source) && !/^\s*\/\*/.test(source)) throw new Error('this is XPath, not CSS');
  try {
    const finds = parse(source).map(compileSelector);
    const [only] = finds;
    if (!only) throw new Error('the selector is empty');
    if (finds.length === 1) return (context) => only([context]);
    return (context) => inDocumentOrder(finds.flatMap((find) => find([context])));
  } catch (error) {
    throw new Error(error instanceof RangeError ? 'nested too deep' : (error as Error).message.replace(/\s+/g, ' '));
  }
}
