// What `crawlctl set` is given, as changes to a definition.

import { UserError } from '../errors/user-error.js';
import { nearestName } from '../text/names.js';
import { parsedJson } from '../text/parsed-json.js';
import { parseJson } from './json-file.js';
import { type FieldPath, quoted } from './problem.js';
import { DEFINITION_KEYS } from './schema/definition.js';
import { SETTING_NAMES } from './schema/settings.js';

export interface Change {
  readonly path: FieldPath;
  /** Undefined removes the key. */
  readonly value: unknown;
}

const WORD_LISTS = ['tags', 'allowed_domains', 'EXTRACTOR_ORDER'];
/** Their text may start with a bracket without being JSON. */
const FREE_TEXTS = ['command', 'description', 'css', 'selector', 'pattern', 'PLAYWRIGHT_WAIT_SELECTOR'];

/** `timeout`, `rules[0].follow`, `settings.DOWNLOAD_DELAY`, or a setting's name alone. An unknown key can be unset. */
function keyPath(key: string, purpose: 'set' | 'unset'): FieldPath {
  const steps = key
    .trim()
    .replace(/\[(\d+)\]/g, '.$1')
    .split('.');
  if (steps.includes(''))
    throw new UserError(`${quoted(key)} is not a key; write it like timeout or settings.DOWNLOAD_DELAY`);
  const [first = '', ...rest] = steps;
  const tail = rest.map((step) => (/^\d+$/.test(step) ? Number(step) : step));
  if (DEFINITION_KEYS.includes(first)) return [first, ...tail];
  if (DEFINITION_KEYS.includes(first.toLowerCase())) return [first.toLowerCase(), ...tail];
  if (SETTING_NAMES.includes(first.toUpperCase()) || /^[A-Z][A-Z\d_]*$/.test(first)) {
    return ['settings', first.toUpperCase(), ...tail];
  }
  if (purpose === 'unset') return [first, ...tail];
  const nearest = nearestName(first, [...DEFINITION_KEYS, ...SETTING_NAMES]);
  const remedy = nearest
    ? `did you mean ${nearest}?`
    : `use a setting in capitals, or one of ${DEFINITION_KEYS.join(', ')}`;
  throw new UserError(`unknown key ${quoted(first)}; ${remedy}`);
}

function typedValue(path: FieldPath, text: string): unknown {
  const key = String(path.at(-1));
  const isInput = path.length === 2 && (path[0] === 'args' || path[0] === 'env');
  if (isInput || FREE_TEXTS.includes(key)) return text;
  if (/^\s*[[{]/.test(text)) return parseJson(text, `the value of ${key}`);
  if (WORD_LISTS.includes(key)) return text.split(',').flatMap((word) => word.trim() || []);
  const value = parsedJson(text);
  // An id that a number would round stays text.
  const isRounded = typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return value === undefined || isRounded ? text : value;
}

/** Reads `KEY=VALUE` and `KEY VALUE`, in any mixture. A value is JSON where it can be, and otherwise text. */
function parseAssignments(words: readonly string[]): Change[] {
  const changes: Change[] = [];
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? '';
    const equals = word.indexOf('=');
    const path = keyPath(equals < 0 ? word : word.slice(0, equals), 'set');
    const text = equals < 0 ? words[++index] : word.slice(equals + 1);
    if (text === undefined) throw new UserError(`${word} has no value; write ${word}=VALUE, or --unset ${word}`);
    changes.push({ path, value: typedValue(path, text) });
  }
  return changes;
}

/** Removals go first. `--unset` takes every word after it, so one with an = in it is still an assignment. */
export function parseChanges(words: readonly string[], unset: readonly string[]): Change[] {
  const removals = unset
    .filter((key) => !key.includes('='))
    .map((key) => ({ path: keyPath(key, 'unset'), value: undefined }));
  return [...removals, ...parseAssignments([...words, ...unset.filter((key) => key.includes('='))])];
}
