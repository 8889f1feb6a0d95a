// What one element must be, for the parts of a CSS selector that look at no other selector.
import type { AttributeSelector } from 'css-what';
import { interned } from '../names.js';
import { alongAxis, type NodeTest } from './axes.js';
import { isElement, nthTest } from './css-positions.js';
import { isInLanguage } from './xpath-functions.js';

export const allOf = (tests: readonly NodeTest[]): NodeTest =>
  tests.reduce((earlier, test) => (node) => earlier(node) && test(node));

export function tagTest(name: string): NodeTest {
  const lowered = interned(name.toLowerCase());
  return (node) => node.name === (node.tree.isXml ? name : lowered);
}

function valueTest(action: string, wanted: string): (value: string) => boolean {
  if (action === 'exists') return () => true;
  if (action === 'equals') return (value) => value === wanted;
  if (action === 'not') return (value) => value !== wanted;
  if (action === 'hyphen') return (value) => value === wanted || value.startsWith(`${wanted}-`);
  if (wanted === '') return () => false;
  if (action === 'start') return (value) => value.startsWith(wanted);
  if (action === 'end') return (value) => value.endsWith(wanted);
  if (action === 'any') return (value) => value.includes(wanted);
  return (value) => value === wanted || (value.includes(wanted) && value.split(/[ \t\r\n]/).includes(wanted));
}

export function attributeTest({ name, action, value, ignoreCase }: AttributeSelector): NodeTest {
  const lowered = interned(name.toLowerCase());
  const folded = (text: string): string => (ignoreCase === true ? text.toLowerCase() : text);
  const fits = valueTest(action, folded(value));
  const whenAbsent = action === 'not' && value !== '';
  return (node) => {
    const found = node.attribute(node.tree.isXml ? name : lowered);
    return found === undefined ? whenAbsent : fits(folded(found));
  };
}

const CONTROLS = new Set(['input', 'button', 'select', 'textarea', 'fieldset', 'optgroup', 'option']);
const isControl: NodeTest = (node) => CONTROLS.has(node.name) && node.attribute('type') !== 'hidden';
const isDisabled: NodeTest = (node) =>
  alongAxis(node, 'ancestor-or-self', (one) => isControl(one) && one.attribute('disabled') !== undefined, 1).length > 0;
const never: NodeTest = () => false;

const PLAIN = new Map<string, NodeTest>(
  Object.entries({
    root: (node) => node.parent?.kind === 'document',
    empty: (node) => alongAxis(node, 'child', (child) => isElement(child) || child.kind === 'text', 1).length === 0,
    'first-child': nthTest('child', '1'),
    'last-child': nthTest('last-child', '1'),
    'only-child': allOf([nthTest('child', '1'), nthTest('last-child', '1')]),
    'first-of-type': nthTest('of-type', '1'),
    'last-of-type': nthTest('last-of-type', '1'),
    'only-of-type': allOf([nthTest('of-type', '1'), nthTest('last-of-type', '1')]),
    link: (node) => ['a', 'area', 'link'].includes(node.name) && node.attribute('href') !== undefined,
    checked: (node) => isControl(node) && node.attribute(node.name === 'option' ? 'selected' : 'checked') !== undefined,
    disabled: (node) => isControl(node) && isDisabled(node),
    enabled: (node) => isControl(node) && !isDisabled(node),
    visited: never,
    hover: never,
    active: never,
    focus: never,
    target: never,
  } satisfies Record<string, NodeTest>),
);

export const unquoted = (text: string): string => text.trim().replace(/^(["'])(.*)\1$/s, '$2');

const WITH_ARGUMENT = new Map<string, (argument: string) => NodeTest>(
  Object.entries({
    'nth-child': (formula) => nthTest('child', formula),
    'nth-last-child': (formula) => nthTest('last-child', formula),
    'nth-of-type': (formula) => nthTest('of-type', formula),
    'nth-last-of-type': (formula) => nthTest('last-of-type', formula),
    contains: (part) => (node) => node.text().includes(part),
    lang: (language) => (node) => isInLanguage(node, unquoted(language), 'lang'),
  } satisfies Record<string, (argument: string) => NodeTest>),
);

export function pseudoClassTest(name: string, argument: string | null): NodeTest {
  const test = argument === null ? PLAIN.get(name) : WITH_ARGUMENT.get(name)?.(argument);
  if (test) return test;
  if (WITH_ARGUMENT.has(name)) throw new Error(`:${name}() needs an argument`);
  if (PLAIN.has(name)) throw new Error(`:${name} takes no argument`);
  const hint = name === 'text' || name === 'attr' ? `; write ::${name} with two colons` : '';
  throw new Error(`unknown pseudo-class :${name}${hint}`);
}
