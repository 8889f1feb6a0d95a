import { applyEdits, type FormattingOptions, modify } from 'jsonc-parser/lib/esm/main.js';
import { UserError } from '../errors/user-error.js';
import type { Change } from './assignments.js';
import { type FieldPath, isObject, valueAt, wordPath } from './problem.js';

function formattingOf(text: string): FormattingOptions {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  return { insertSpaces: !indent.includes('\t'), tabSize: indent.length, eol: text.includes('\r\n') ? '\r\n' : '\n' };
}

/** The change, moved up to the first parent that is missing or null, which it then creates. */
function anchored(root: unknown, { path, value }: Change): Change {
  const step = path.at(-1) ?? '';
  const parentPath = path.slice(0, -1);
  const parent = valueAt(root, parentPath);
  if (typeof step === 'number' ? Array.isArray(parent) && step <= parent.length : isObject(parent))
    return { path, value };
  if ((parent === undefined || parent === null) && parentPath.length > 0 && (step === 0 || typeof step === 'string')) {
    return anchored(root, { path: parentPath, value: step === 0 ? [value] : { [step]: value } });
  }
  const whole = parentPath.length > 0 ? wordPath(parentPath) : 'the definition';
  throw new UserError(`${wordPath(path)} is no place in ${whole}; see crawlctl show, or set ${whole} as a whole`);
}

/** Changes valid JSON, keeping the other keys, their order, the indentation and the line ends. */
export function editJson(text: string, changes: readonly Change[]): string {
  const formattingOptions = formattingOf(text);
  return changes.reduce((current, change) => {
    const root: unknown = JSON.parse(current);
    if (JSON.stringify(valueAt(root, change.path)) === JSON.stringify(change.value)) return current;
    const { path, value } = change.value === undefined ? removal(root, change.path) : anchored(root, change);
    return applyEdits(current, modify(current, [...path], value, { formattingOptions }));
  }, text);
}

/** A list is written anew, because the library leaves broken JSON when it removes the last entry of a compact one. */
function removal(root: unknown, path: FieldPath): Change {
  const parent = valueAt(root, path.slice(0, -1));
  if (!Array.isArray(parent)) return { path, value: undefined };
  return { path: path.slice(0, -1), value: parent.toSpliced(Number(path.at(-1)), 1) };
}
