import picomatch from 'picomatch';
import type { Definition } from '../../model/definition.js';

/** Says why a URL is excluded, or gives null. */
export type Exclusions = (url: URL) => string | null;

/** The last glob that matches decides, and one with `!` lets the URL in. Exceptions alone exclude all else. */
export function exclusionsOf({ exclusionPatterns = [] }: Definition): Exclusions {
  if (exclusionPatterns.length === 0) return () => null;
  const globs = exclusionPatterns.map((typed) => {
    const glob = typed.trim();
    const isException = /^!(?!\()/.test(glob);
    return { glob, isException, matches: picomatch(glob.slice(isException ? 1 : 0), { dot: true }) };
  });
  const otherwise = globs.every(({ isException }) => isException) ? 'exclusionPatterns lets only other URLs in' : null;
  return ({ origin, pathname, search }) => {
    const address = `${origin}${pathname}${search}`;
    const last = globs.findLast(({ matches }) => matches(address));
    if (!last) return otherwise;
    return last.isException ? null : `exclusionPatterns has ${last.glob}`;
  };
}
