// Who wrote an article: from what the page states for programs, then from its byline.

import { dateStyleOf } from '../dates/date-style.js';
import { namesStated } from './author-names.js';
import { type Byline, markedBylines, unmarkedBylines } from './bylines.js';
import { declarationsOf, tidy } from './declarations.js';
import type { Layout } from './layout.js';
import { letters } from './lines.js';
import type { Place, Surroundings } from './surroundings.js';

type Names = readonly string[];

const AUTHOR_METAS = `author article:author og:article:author parsely-author sailthru.author dc.creator dcterms.creator
  citation_author byl cxenseparse:author`.split(/\s+/);
/** The account that a site was set up with, or the agency that built it. */
const NO_PERSON = /^(?:admin(?:istrator)?|webmaster|super user|root)$|www\.|\bgmbh\b|@/i;

function joined(names: Names): string | null {
  const distinct = new Map(names.toReversed().map((name) => [letters(name), name]));
  return tidy([...new Set(names.map((name) => distinct.get(letters(name))))].join(', '));
}

/** Joined by commas. The site's own name is given only where the page names nobody else. */
export function readAuthors(layout: Layout, around: Surroundings): string | null {
  const { linked, meta, items, title } = declarationsOf(layout.root);
  const style = dateStyleOf(layout.root);
  const stated = (values: Names): Names => values.flatMap((value) => namesStated(tidy(value) ?? '', style));
  const inItems = items('author').flatMap((node) => node.attribute('content') ?? []);
  const inMetas = [...AUTHOR_METAS.map(meta), inItems.slice(0, 1)].map(stated);
  let bylines: Byline[] | undefined;
  const marked = (test: (byline: Byline) => boolean): Names[] => {
    bylines ??= markedBylines(layout, around, style);
    return bylines.filter(test).map(({ names }) => names);
  };
  const markedAt = (...places: Place[]): Names[] => marked(({ place }) => places.includes(place));
  const isInMetas = (name: string): boolean => letters(inMetas.join()).includes(letters(name));
  const sources: (() => Names[])[] = [
    () => [stated(linked.texts('author'))],
    // A meta tag is often the same on every page of a site.
    () =>
      marked(({ names }) => names.some(isInMetas)).length > 0
        ? []
        : marked(({ place, isLinked }) => isLinked && place !== 'far' && place !== 'text').slice(0, 1),
    () => inMetas,
    () => markedAt('top'),
    () => unmarkedBylines(layout, around, style, 'top'),
    () => markedAt('end', 'text'),
    () => unmarkedBylines(layout, around, style, 'end'),
    () => markedAt('far'),
  ];
  const endsTitle = (name: string): boolean =>
    !!title?.endsWith(name) && /[-|–—·»] ?$/.test(title.slice(0, -name.length));
  const isPerson = (name: string): boolean => !layout.isSiteName(name) && !endsTitle(name) && !NO_PERSON.test(name);
  let fallback: Names | undefined;
  for (const source of sources) {
    const lists = source().filter((names) => names.length > 0);
    const people = lists.find((names) => names.some(isPerson));
    if (people) return joined(people);
    fallback ??= lists[0];
  }
  return joined(fallback ?? []);
}
