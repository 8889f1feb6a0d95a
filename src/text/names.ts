import { closest, distance } from 'fastest-levenshtein';
import { UserError } from '../errors/user-error.js';

export interface SpiderName {
  readonly project: string;
  readonly spider: string;
}

const MAX_NAME_BYTES = 200;
const NAME = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.-]*$/u;

export const NAME_RULE: string = `use letters, digits, _ . and -, at most ${MAX_NAME_BYTES} bytes, and start with neither . nor -`;

export function isValidName(name: string): boolean {
  return Buffer.byteLength(name) <= MAX_NAME_BYTES && NAME.test(name);
}

/** Names become folders, so nothing else may pass. */
export function checkedName(kind: 'project' | 'spider', typed: string): string {
  const name = typed.trim();
  if (!isValidName(name)) throw new UserError(`${JSON.stringify(name)} is not a ${kind} name; ${NAME_RULE}`);
  return name;
}

/** The known name that `typed` is probably a slip for. */
export function nearestName(typed: string, known: readonly string[]): string | undefined {
  if (known.length === 0) return undefined;
  const folded = known.map((name) => name.toLowerCase());
  const best = closest(typed.toLowerCase(), folded);
  const tolerance = Math.max(2, Math.floor(typed.length / 3));
  return distance(typed.toLowerCase(), best) <= tolerance ? known[folded.indexOf(best)] : undefined;
}

/** The remedy for a slip, or undefined when no known name is near. */
export function didYouMean(typed: string, known: readonly string[]): string | undefined {
  const nearest = nearestName(typed, known);
  return nearest === undefined ? undefined : `did you mean ${nearest}?`;
}
