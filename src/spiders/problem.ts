import { nearestName } from '../text/names.js';
import { MASK, printable, withoutPasswords } from '../text/printable.js';
import { shortened } from '../text/wording.js';

export type FieldPath = readonly (string | number)[];

/** One thing wrong with a definition or a project.json. The message ends with the remedy. */
export interface Problem {
  readonly path: FieldPath;
  readonly message: string;
}

const MAX_QUOTED_LENGTH = 80;

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function valueAt(root: unknown, path: FieldPath): unknown {
  let value = root;
  for (const step of path) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, step)) return undefined;
    value = (value as Record<string | number, unknown>)[step];
  }
  return value;
}

/** As much of the path as leads somewhere. One value may stand for a list, and then has no index. */
export function writtenPart(root: unknown, path: FieldPath): FieldPath {
  const part: (string | number)[] = [];
  for (const step of path) {
    if (valueAt(root, [...part, step]) !== undefined) part.push(step);
    else if (step !== 0) break;
  }
  return part;
}

/** A user's value, short and safe enough for a message. */
export function quoted(value: unknown): string {
  if (Array.isArray(value)) return 'a list';
  if (isObject(value)) return 'an object';
  if (typeof value !== 'string') return String(value);
  return JSON.stringify(shortened(withoutPasswords(value), MAX_QUOTED_LENGTH));
}

/** The remedy for a word that is not among the known ones. */
export function suggestion(typed: unknown, known: readonly string[]): string {
  const nearest = typeof typed === 'string' ? nearestName(typed.slice(0, MAX_QUOTED_LENGTH), known) : undefined;
  return nearest === undefined ? `use one of ${known.join(', ')}` : `did you mean ${nearest}?`;
}

/** For a header that was pasted whole where only its name belongs. */
export function withoutValue(header: string): string {
  return header.replace(/(: *)\S.*/s, `$1${MASK}`);
}

/** As in `rules[0].allow[1]`. */
export function wordPath(path: FieldPath): string {
  const steps = path.map((step, index) => {
    if (typeof step === 'number') return `[${step}]`;
    if (/headers$/i.test(String(path[index - 1])) && /: *\S/.test(step)) return `[${quoted(withoutValue(step))}]`;
    return /^[\w$-]{1,80}$/.test(step) ? `.${step}` : `[${quoted(step)}]`;
  });
  return steps.join('').replace(/^\./, '');
}

/** One line: where the definition is, then its first problem. */
export function wordProblems(source: string, problems: readonly Problem[]): string {
  const [first] = problems.map(({ path, message }) => (path.length > 0 ? `${wordPath(path)}: ${message}` : message));
  return printable(`${source}: ${first}${problems.length > 1 ? ` (and ${problems.length - 1} more)` : ''}`);
}
