// Compares a heading with the titles that a page declares, which often have the site's name or a section attached.

import { letters } from './lines.js';

interface Studied {
  readonly plain: string;
  readonly triples: ReadonlySet<number>;
  readonly parts: ReadonlySet<string>;
}

const SEPARATOR = / (?:[|\-–—·•»«/:]|::|--) |[|｜]|: /g;
const MAX_CUTS = 8;

/** Each run of three letters as a number. Unlike words, these compare texts in any script. */
function triplesOf(plain: string): Set<number> {
  const triples = new Set<number>();
  let triple = 0;
  for (let at = 0; at < plain.length; at++) {
    triple = ((triple << 10) ^ (plain.charCodeAt(at) % 1024)) & 0x3fffffff;
    if (at >= 2) triples.add(triple);
  }
  return triples;
}

/** Each way to cut a title in two at a separator and keep one side. */
export function cutsOf(title: string): { kept: string; dropped: string }[] {
  if (title.search(SEPARATOR) < 0) return [];
  return [...title.matchAll(SEPARATOR)].slice(0, MAX_CUTS).flatMap(({ index, 0: separator }) => {
    const [before, after] = [title.slice(0, index).trim(), title.slice(index + separator.length).trim()];
    return [
      { kept: before, dropped: after },
      { kept: after, dropped: before },
    ];
  });
}

/** From 0 to 1, how like the nearest of the titles a text is. A part of a title counts for more the larger it is. */
export function likenessTo(titles: readonly string[]): (text: string) => number {
  const plains = titles.map(letters);
  const study = (title: string, at: number): Studied => ({
    plain: plains[at] as string,
    triples: triplesOf(plains[at] as string),
    parts: new Set([...new Set([...cutsOf(title).map(({ kept }) => kept), ...title.split(SEPARATOR)])].map(letters)),
  });
  let known: Studied[] | undefined;
  return (text) => {
    const own = letters(text);
    if (plains.includes(own)) return 1;
    known ??= titles.map(study);
    const ownTriples = triplesOf(own);
    let best = 0;
    for (const { plain, triples, parts } of known) {
      let shared = 0;
      for (const triple of ownTriples) if (triples.has(triple)) shared++;
      const overlap = (1.8 * shared) / (triples.size + ownTriples.size || 1);
      best = Math.max(best, parts.has(own) ? 0.55 + (0.4 * own.length) / plain.length : overlap);
    }
    return best;
  };
}
