// The parts of a definition through which a caller could run code, or have a secret sent somewhere.
import { isDeepStrictEqual } from 'node:util';
import type { Definition } from '../../model/definition.js';
import { valueAt } from '../../spiders/edit-json.js';
import type { FieldPath, Problem } from '../../spiders/problem.js';
import { hasStart } from '../../spiders/unsupported.js';
import { variablesIn } from '../../text/variables.js';

const ON_SERVER = "can be changed only in the spider's file, on the server";
const OPERATORS: readonly FieldPath[] = [
  ...['name', 'command', 'args', 'env', 'hooks', 'deliver'].map((key) => [key]),
  ...['CHROMIUM_PATH', 'SESSION', 'VERIFY_TLS'].map((name) => ['settings', name]),
];
/** These become Scrapy's `-s`, and a setting can name a Python class to load. */
const OF_SCRAPY: readonly FieldPath[] = [['settings'], ['maxUrls']];

function newVariable(after: unknown, before: unknown, path: FieldPath): FieldPath | undefined {
  if (typeof after === 'string') return after !== before && variablesIn(after).length > 0 ? path : undefined;
  if (typeof after !== 'object' || after === null) return undefined;
  for (const [key, value] of Object.entries(after)) {
    const found = newVariable(value, valueAt(before, [key]), [...path, Array.isArray(after) ? Number(key) : key]);
    if (found) return found;
  }
  return undefined;
}

/** The first change that only the operator may make. `sent` may be a patch that has not been validated. */
export function operatorsChange(before: Definition, sent: object): Problem | undefined {
  const hasChanged = (path: FieldPath): boolean =>
    !isDeepStrictEqual(valueAt(sent, path) ?? undefined, valueAt(before, path));
  const changed = OPERATORS.find(hasChanged);
  if (changed) return { path: changed, message: ON_SERVER };
  const path = newVariable(sent, before, []);
  return path && { path, message: `names a variable, which ${ON_SERVER}` };
}

/** `before` has neither start URLs nor a command, and adds to a spider of Scrapy's or ScrapAI's. */
export function changeOfAddition(before: Definition, after: Definition): Problem | undefined {
  if (hasStart(after))
    return { path: ['startUrls'], message: `would replace the project's own spider, so it ${ON_SERVER}` };
  const path = OF_SCRAPY.find((key) => !isDeepStrictEqual(valueAt(after, key), valueAt(before, key)));
  return path && { path, message: `goes to Scrapy, so it ${ON_SERVER}` };
}
