// The parts of a definition through which a caller could run code, or have a secret sent somewhere.
import { isDeepStrictEqual } from 'node:util';
import type { Definition } from '../../../model/definition.js';
import { type FieldPath, type Problem, valueAt } from '../../../spiders/problem.js';
import { hasStart } from '../../../spiders/unsupported.js';
import { variablesIn } from '../../../text/variables.js';

export const ON_SERVER = "can be changed only in the spider's file, on the server";
export const OPERATORS: readonly FieldPath[] = [
  ...['name', 'command', 'args', 'env', 'hooks', 'deliver'].map((key) => [key]),
  ...['CHROMIUM_PATH', 'SESSION', 'VERIFY_TLS'].map((name) => ['settings', name]),
];
/** These become Scrapy's `-s`, and a setting can name a Python class to load. */
export const OF_SCRAPY: readonly FieldPath[] = [['settings'], ['maxUrls'], ['preset']];

function newVariable(after: unknown, before: unknown, path: FieldPath): FieldPath | undefined {
  if (typeof after === 'string') return after !== before && variablesIn(after).length > 0 ? path : undefined;
  if (typeof after !== 'object' || after === null) return undefined;
  for (const [key, value] of Object.entries(after)) {
    const found = newVariable(value, valueAt(before, [key]), [...path, Array.isArray(after) ? Number(key) : key]);
    if (found) return found;
  }
  return undefined;
}

function changedAmong(paths: readonly FieldPath[], before: Definition, sent: object): FieldPath[] {
  return paths.filter((path) => !isDeepStrictEqual(valueAt(sent, path) ?? undefined, valueAt(before, path)));
}

/** The changes that only the operator may make. `sent` may be a patch that has not been validated. */
export function operatorsChanges(before: Definition, sent: object): Problem[] {
  const changed = changedAmong(OPERATORS, before, sent).map((path) => ({ path, message: ON_SERVER }));
  const path = newVariable(sent, before, []);
  return path ? [...changed, { path, message: `names a variable, which ${ON_SERVER}` }] : changed;
}

/** `before` has neither start URLs nor a command, and adds to a spider of Scrapy's or ScrapAI's. */
export function changesOfAddition(before: Definition, after: Definition): Problem[] {
  if (hasStart(after) && !hasStart(before))
    return [{ path: ['start_urls'], message: `would replace the project's own spider, so it ${ON_SERVER}` }];
  return changedAmong(OF_SCRAPY, before, after).map((path) => ({
    path,
    message: `goes to Scrapy, so it ${ON_SERVER}`,
  }));
}

/** Settings that a caller chose for our own crawler must not come to be Scrapy's. */
export function lostStart(after: Definition): Problem[] {
  if (hasStart(after) || after.command !== undefined) return [];
  const message =
    "is missing; without it the file would add to the project's own spider, which only the server's operator may arrange";
  return [{ path: ['start_urls'], message }];
}
