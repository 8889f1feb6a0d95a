import type { PageNode } from '../../markup/page-tree.js';
import type { Json, Processor } from '../../model/definition.js';
import { compilePattern } from '../../text/pattern.js';
import { compileStrptime } from '../../text/strptime.js';
import { parseNumber, spelled, strip } from './python-text.js';

/** `node` is where on its page the value was read. */
export type Transform = (value: Json, node?: PageNode) => Json;

const TRUTHS = ['true', '1', 'yes', 'on'];

const isEmptyList = (value: Json): boolean => Array.isArray(value) && value.length === 0;

export const isEmptyValue = (value: Json): boolean => value === null || value === '' || isEmptyList(value);

function onStrings(change: (text: string) => string): Transform {
  const changeOne = (value: Json): Json => (typeof value === 'string' ? change(value) : value);
  return (value) => (Array.isArray(value) ? value.map(changeOne) : changeOne(value));
}

function regex(source: string, group: number | string): Transform {
  const pattern = compilePattern(source);
  return (value) => {
    const match = typeof value === 'string' ? pattern.exec(value) : null;
    const groups: Partial<Record<number | string, string>> = { ...match?.slice(), ...match?.groups } as object;
    return Object.hasOwn(groups, group) ? (groups[group] ?? null) : value;
  };
}

function cast(value: Json, to: 'int' | 'float' | 'str' | 'bool'): Json {
  if (value === null || value === '') return null;
  if (to === 'str') return spelled(value);
  if (to === 'bool')
    return typeof value === 'string' ? TRUTHS.includes(value.toLowerCase()) : !!value && !isEmptyList(value);
  if (typeof value === 'object') return null;
  if (typeof value !== 'string') return to === 'int' ? Math.trunc(Number(value)) : Number(value);
  const number = parseNumber(value, to);
  // An id too long for a double keeps its digits as text rather than lose some.
  return to === 'int' && number !== null && !Number.isSafeInteger(number) ? strip(value) : number;
}

function join(value: Json, separator: string): Json {
  if (!Array.isArray(value)) return value;
  return value.flatMap((one) => (one === null ? [] : spelled(one))).join(separator);
}

async function parseDatetime(format: string | undefined, languages: readonly string[] = []): Promise<Transform> {
  const parse = format ? compileStrptime(format) : (await import('../dates/any-language.js')).parseDateInAnyLanguage;
  return (value, node) => (typeof value === 'string' ? parse(strip(value), languages, node) : null);
}

async function compileProcessor(processor: Processor): Promise<Transform> {
  switch (processor.type) {
    case 'strip':
      return onStrings(strip);
    case 'lowercase':
      return onStrings((text) => text.toLowerCase());
    case 'replace':
      return onStrings((text) => text.replaceAll(processor.old, () => processor.new));
    case 'regex':
      return regex(processor.pattern, processor.group ?? 1);
    case 'cast':
      return (value) => cast(value, processor.to);
    case 'join':
      return (value) => join(value, processor.separator ?? ' ');
    case 'default':
      return (value) => (isEmptyValue(value) ? processor.default : value);
    case 'parse_datetime':
      return parseDatetime(processor.format, processor.languages);
  }
}

export async function compileProcessors(processors: readonly Processor[] = []): Promise<Transform> {
  const transforms = await Promise.all(processors.map(compileProcessor));
  return (value, node) => transforms.reduce((result, transform) => transform(result, node), value);
}
