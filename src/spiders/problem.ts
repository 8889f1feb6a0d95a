import { nearestName } from '../text/names.js';
import { printable, withoutPasswords } from '../text/printable.js';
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

/** As in `rules[0].allow[1]`. */
export function wordPath(path: FieldPath): string {
  const steps = path.map((step) => {
    if (typeof step === 'number') return `[${step}]`;
    return /^[\w$-]{1,80}$/.test(step) ? `.${step}` : `[${quoted(step)}]`;
  });
  return steps.join('').replace(/^\./, '');
}

/** One line: where the definition is, then its first problem. */
export function wordProblems(source: string, problems: readonly Problem[]): string {
  const [first] = problems.map(({ path, message }) => (path.length > 0 ? `${wordPath(path)}: ${message}` : message));
  return printable(`${source}: ${first}${problems.length > 1 ? ` (and ${problems.length - 1} more)` : ''}`);
}
