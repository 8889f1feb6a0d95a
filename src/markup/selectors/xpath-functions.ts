// XPath 1.0's functions, and those that parsel adds.

import { compilePattern } from '../../text/pattern.js';
import type { PageNode } from '../page-tree.js';
import { alongAxis } from './axes.js';
import { asBoolean, asNumber, asString, type Expression, nodesOf, type Value, type ValueType } from './xpath-values.js';

interface Signature {
  readonly returns: ValueType;
  readonly arity: readonly [least: number, most: number];
  readonly takesNodes?: boolean;
  run(values: Value[], node: PageNode): Value;
}

const words = (text: string): string[] => text.split(/[ \t\r\n]+/).filter(Boolean);

/** A function of one argument, which is the context node when left out. */
const ofOne = (returns: ValueType, least: number, run: (value: Value, node: PageNode) => Value): Signature => ({
  returns,
  arity: [least, 1],
  run: ([value], node) => run(value ?? [node], node),
});

const ofNodes = (returns: ValueType, least: number, run: (nodes: readonly PageNode[]) => Value): Signature => ({
  ...ofOne(returns, least, (value) => run(value as PageNode[])),
  takesNodes: true,
});

const ofStrings = (returns: ValueType, arity: Signature['arity'], run: (...texts: string[]) => Value): Signature => ({
  returns,
  arity,
  run: (values) => run(...values.map(asString)),
});

function substring([text = '', from = 1, length]: Value[]): string {
  const start = Math.round(asNumber(from));
  const end = length === undefined ? Infinity : start + Math.round(asNumber(length));
  if (!(end > Math.max(start, 1))) return '';
  return [...asString(text)].slice(Math.max(start, 1) - 1, end - 1).join('');
}

function translate(text: string, from: string, to: string): string {
  const [sources, targets] = [[...from], [...to]];
  return text.replace(/./gsu, (character) => {
    const at = sources.indexOf(character);
    return at < 0 ? character : (targets[at] ?? '');
  });
}

function elementsById(value: Value, node: PageNode): PageNode[] {
  const ids = new Set(words(typeof value === 'object' ? value.map((one) => one.text()).join(' ') : asString(value)));
  return node.tree.nodes.filter((candidate) => ids.delete(candidate.attribute('id') ?? ''));
}

export function isInLanguage(node: PageNode, language: string, attribute: string): boolean {
  const [holder] = alongAxis(node, 'ancestor-or-self', (one) => one.attribute(attribute) !== undefined, 1);
  return `${holder?.attribute(attribute) ?? ''}-`.toLowerCase().startsWith(`${language.toLowerCase()}-`);
}

const MAX_CACHED_PATTERNS = 200;
const patterns = new Map<string, RegExp>();

function patternFor(source: string, flags: string): RegExp {
  const key = flags.includes('i') ? `(?i)${source}` : source;
  if (patterns.size > MAX_CACHED_PATTERNS) patterns.clear();
  const pattern = patterns.get(key) ?? compilePattern(key);
  patterns.set(key, pattern);
  return pattern;
}

function replaceMatches(text: string, source: string, flags: string, replacement: string): string {
  const pattern = patternFor(source, flags);
  const template = replacement.replaceAll('$', '$$$$').replace(/\\(\d)/g, '$$$1');
  return text.replace(flags.includes('g') ? new RegExp(pattern, `${pattern.flags}g`) : pattern, template);
}

const FUNCTIONS = new Map<string, Signature>(
  Object.entries({
    count: ofNodes('number', 1, (nodes) => nodes.length),
    sum: ofNodes('number', 1, (nodes) => nodes.reduce((sum, node) => sum + asNumber([node]), 0)),
    name: ofNodes('string', 0, ([node]) => node?.name ?? ''),
    'local-name': ofNodes('string', 0, ([node]) => node?.name.slice(node.name.indexOf(':') + 1) ?? ''),
    id: ofOne('nodes', 1, elementsById),
    lang: ofOne('boolean', 1, (value, node) => isInLanguage(node, asString(value), 'xml:lang')),
    string: ofOne('string', 0, asString),
    'string-length': ofOne('number', 0, (value) => [...asString(value)].length),
    'normalize-space': ofOne('string', 0, (value) => words(asString(value)).join(' ')),
    number: ofOne('number', 0, asNumber),
    floor: ofOne('number', 1, (value) => Math.floor(asNumber(value))),
    ceiling: ofOne('number', 1, (value) => Math.ceil(asNumber(value))),
    round: ofOne('number', 1, (value) => Math.round(asNumber(value))),
    boolean: ofOne('boolean', 1, asBoolean),
    not: ofOne('boolean', 1, (value) => !asBoolean(value)),
    true: ofStrings('boolean', [0, 0], () => true),
    false: ofStrings('boolean', [0, 0], () => false),
    concat: ofStrings('string', [2, Infinity], (...texts) => texts.join('')),
    contains: ofStrings('boolean', [2, 2], (text, part) => text.includes(part)),
    'starts-with': ofStrings('boolean', [2, 2], (text, part) => text.startsWith(part)),
    'substring-before': ofStrings('string', [2, 2], (text, part) => text.slice(0, Math.max(text.indexOf(part), 0))),
    'substring-after': ofStrings('string', [2, 2], (text, part) =>
      text.includes(part) ? text.slice(text.indexOf(part) + part.length) : '',
    ),
    substring: { returns: 'string', arity: [2, 3], run: substring },
    translate: ofStrings('string', [3, 3], translate),
    'has-class': {
      returns: 'boolean',
      arity: [1, Infinity],
      run: (names, node) => names.every((name) => words(node.attribute('class') ?? '').includes(asString(name))),
    },
    're:test': ofStrings('boolean', [2, 3], (text, source, flags = '') => patternFor(source, flags).test(text)),
    're:replace': ofStrings('string', [4, 4], replaceMatches),
  } satisfies Record<string, Signature>),
);

export function functionCall(name: string, parameters: readonly Expression[]): Expression {
  if (name === 'position' || name === 'last') {
    if (parameters.length > 0) throw new Error(`${name}() takes no arguments`);
    return { type: 'number', positional: true, evaluate: (_, position, size) => (name === 'last' ? size : position) };
  }
  const signature = FUNCTIONS.get(name);
  if (!signature) throw new Error(`${name}() is not an XPath 1.0 function that is supported`);
  const [least, most] = signature.arity;
  if (parameters.length < least || parameters.length > most) {
    throw new Error(`${name}() cannot take ${parameters.length} argument${parameters.length === 1 ? '' : 's'}`);
  }
  if (signature.takesNodes) for (const parameter of parameters) nodesOf(parameter, `${name}()`);
  if (name.startsWith('re:') && typeof parameters[1]?.constant === 'string') compilePattern(parameters[1].constant);
  return {
    type: signature.returns,
    positional: parameters.some((parameter) => parameter.positional),
    evaluate: (node, position, size) =>
      signature.run(
        parameters.map((parameter) => parameter.evaluate(node, position, size)),
        node,
      ),
  };
}
