import jmespath from 'jmespath';
import type { Json } from '../model/definition.js';

/** Gives null for what is not there. It throws where a function is given the wrong type. */
export type JsonPath = (value: Json) => Json;

const JMESPATH_SYNTAX = /[[\]()|&*?{}'"`,<>=!]|(?:^|\.)(?:\s|\.|$)|\s\./;

function step(value: Json, key: string): Json {
  if (typeof value !== 'object' || value === null) return null;
  if (Array.isArray(value)) return /^\d+$/.test(key) ? (value[Number(key)] ?? null) : null;
  return Object.hasOwn(value, key) ? (value[key] ?? null) : null;
}

/** JMESPath, or a dotted path such as `wp:term.0.name`, which JMESPath would want quotes and brackets for. */
export function compileJsonPath(written: string): JsonPath {
  const source = written.trim();
  if (/^\$(?:[.[]|$)/.test(source)) throw new Error('it is JSONPath; leave out the leading "$."');
  if (!JMESPATH_SYNTAX.test(source)) {
    const keys = source.split('.').filter((key, index) => index > 0 || key !== '@');
    return (value) => keys.reduce(step, value);
  }
  // The library's types leave out `compile`, which only checks the syntax.
  (jmespath as unknown as { compile(source: string): unknown }).compile(source);
  return (value) => jmespath.search(value, source) ?? null;
}
