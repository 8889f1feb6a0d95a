import type { FieldPath, Problem } from './problem.js';

export const MAX_NESTING = 40;
export const MAX_DEFINITION_MB = 16;
export const MAX_IMPORT_MB = 64;
export const MAX_IMPORTED_DEFINITIONS = 100_000;
/** Checking a faulty value takes a thousand times the memory of its text, so a limit on bytes is not enough. */
export const MAX_VALUES = 50_000;
/** Lists that are long in honest use. Their texts and numbers are cheap to check, and do not count. */
const LONG_LISTS: ReadonlySet<unknown> = new Set(['start_urls', 'startUrls', 'extraUrls', 'allowed_domains', 'values']);

export const TOO_DEEP: string = `nested more than ${MAX_NESTING} levels deep; flatten it`;

/** What must be ruled out before any other code walks or copies a value. */
export function unsafeShape(input: unknown, maxValues: number = MAX_VALUES): Problem | null {
  const tooMany = `takes the whole past the limit of ${maxValues.toLocaleString('en')} values; make it smaller`;
  let values = 0;
  function walk(value: object, path: FieldPath): Problem | null {
    if (path.length >= MAX_NESTING) return { path: path.slice(0, 3), message: TOO_DEEP };
    const isLongList = Array.isArray(value) && LONG_LISTS.has(path.at(-1));
    for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
      if (key === '__proto__') return { path: [...path, key], message: 'cannot be a key; rename or remove it' };
      const child: unknown = Reflect.get(value, key);
      if (isLongList && (typeof child === 'string' || typeof child === 'number')) continue;
      values += 1;
      if (values > maxValues) return { path: path.slice(0, 3), message: tooMany };
      const problem = typeof child === 'object' && child !== null ? walk(child, [...path, key]) : null;
      if (problem) return problem;
    }
    return null;
  }
  return typeof input === 'object' && input !== null ? walk(input, []) : null;
}
