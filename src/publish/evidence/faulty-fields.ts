// Tells the items that show a finding from those that do not.
import { isBlank } from '../../model/blank-value.js';
import type { Figure } from '../../model/crawl-profile.js';
import { isObject } from '../../spiders/problem.js';
import { STAMP, urlOf } from '../profile/items-profiler.js';
import { isGarbled, kindOf, sizeStep } from '../profile/value-kinds.js';
import { keyOf, textOf } from '../profile/value-tally.js';
import { isBeyond } from './figures.js';

export type Item = Readonly<Record<string, unknown>>;

/** The fields of an item that show the fault. Empty for a sound item, and null for one that does not tell. */
export type FaultyFields = (item: Item) => readonly string[] | null;

/** The values at a name such as `offer.price` or `reviews[].text`: one for each object that could have it. */
export function valuesAt(object: Item, name: string): unknown[] {
  if (Object.hasOwn(object, name)) return [object[name]];
  const [, key = '', rest] = /^(.*?)(?:\[\])?\.(.*)$/s.exec(name) ?? [];
  if (rest === undefined) return [undefined];
  const members = Object.hasOwn(object, key) ? [object[key]].flat() : [];
  return members.filter(isObject).flatMap((member) => valuesAt(member, rest));
}

/** As the profile counts it, for which an object is a value whatever it holds. */
function isEmpty(value: unknown): boolean {
  if (typeof value === 'string') return value.trim() === '';
  return value === undefined || value === null || (Array.isArray(value) && value.length === 0);
}

function contentFields(item: Item): string[] {
  const url = urlOf(item);
  return Object.keys(item).filter((name) => item[name] !== url && !STAMP.test(name));
}

function contentOf(item: Item): string {
  const values = contentFields(item).map((name) => item[name]);
  return values.flatMap((value) => (isEmpty(value) ? [] : keyOf(textOf(value)))).join(' | ');
}

/** The keys that come more than once, or only the commonest of those. */
function repeatedAmong(keys: readonly string[], onlyCommonest: boolean): Set<string> {
  const counts = new Map<string, number>();
  for (const key of keys) if (key !== '') counts.set(key, (counts.get(key) ?? 0) + 1);
  const repeated = [...counts].filter(([, count]) => count > 1).sort(([, one], [, other]) => other - one);
  return new Set(repeated.slice(0, onlyCommonest ? 1 : undefined).map(([key]) => key));
}

function stepOf(value: unknown): number {
  return sizeStep(typeof value === 'number' ? Math.abs(value) : textOf(value).length);
}

/** `suspects` are items of the crawl that has the finding. Null for a figure that is not about what items hold. */
export function faultyFieldsFor(figure: Figure, field: string, suspects: readonly Item[]): FaultyFields | null {
  const filledIn = (item: Item): unknown[] => valuesAt(item, field).filter((value) => !isEmpty(value));
  const byValue =
    (isOdd: (value: unknown) => boolean, valuesIn = filledIn): FaultyFields =>
    (item) => {
      const values = valuesIn(item);
      if (values.length === 0) return null;
      return values.some(isOdd) ? [field] : [];
    };
  switch (figure.of) {
    case 'filled':
      return byValue(isEmpty, (item) => valuesAt(item, field));
    case 'kind':
      return byValue((value) => figure.odd.includes(kindOf(value)));
    case 'size':
      return byValue((value) => value !== 0 && isBeyond(figure, stepOf(value)));
    case 'constant':
    case 'variety': {
      const keyFor = (value: unknown): string => keyOf(textOf(value));
      const repeated = repeatedAmong(suspects.flatMap(filledIn).map(keyFor), figure.of === 'constant');
      return byValue((value) => repeated.has(keyFor(value)));
    }
    case 'same-items':
    case 'copies': {
      const repeated = repeatedAmong(suspects.map(contentOf), figure.of === 'same-items');
      return (item) => (repeated.has(contentOf(item)) ? contentFields(item) : []);
    }
    case 'garbled':
      return (item) => contentFields(item).filter((name) => isGarbled(textOf(item[name])));
    case 'blank-items':
      return (item) => (contentFields(item).every((name) => isBlank(item[name])) ? contentFields(item) : []);
    default:
      return null;
  }
}
