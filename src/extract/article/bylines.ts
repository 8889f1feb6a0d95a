// The names that a page shows as its article's authors.

import type { PageNode } from '../../markup/page-tree.js';
import type { DateStyle } from '../dates/find-dates.js';
import { namesInByline, namesIntroduced } from './author-names.js';
import type { Layout } from './layout.js';
import { type Line, readLines, textOf } from './lines.js';
import { MARK } from './marks.js';
import { closest, contains, type Outline } from './outline.js';
import type { Place, Surroundings } from './surroundings.js';

export interface Byline {
  readonly place: Place;
  readonly names: readonly string[];
  /** Whether it links to its author, as a byline of some other thing seldom does. */
  readonly isLinked: boolean;
}

const PROFILE_ADDRESS =
  /\/(?:authors?|autor(?:en|in|es|e)?|auteurs?|writers?|contributors?|journalists?)\/[^/?#]|[?&]author=\d/i;
const OTHER_CREDIT = /photo|foto|image|credit|caption|quote/i;
const PLACE_RANKS: Record<Place, number> = { top: 0, end: 1, text: 2, far: 3 };
const LONGEST_BYLINE = 200;
const LONGEST_BOX = 1500;
const LONGEST_LABEL = 14;
const NEIGHBOURLY = 80;
const MAX_BYLINES = 12;

const isProfileLink = (node: PageNode): boolean =>
  node.name === 'a' && (node.attribute('rel') === 'author' || PROFILE_ADDRESS.test(node.attribute('href') ?? ''));

/** A style sheet may be all that parts two names, so a comma goes between elements that each hold one. */
function withCommas({ pieces }: Line): string {
  return pieces.map(textOf).reduce((text, piece) => {
    const isBetweenNames = /\p{Lu}\S* \p{Lu}\S+$/u.test(text) && /^\p{Lu}\S+ \S/u.test(piece);
    return text + (isBetweenNames ? ', ' : ' ') + piece;
  });
}

/** From the elements inside that are marked as names, or else from the whole, or from the title of a biography. */
function namesWithin(outline: Outline, box: PageNode, style: DateStyle): string[] {
  const read = (node: PageNode): string[] => namesInByline(readLines(outline, node).map(withCommas).join('\n'), style);
  const inner = outline.nodes
    .slice(box.index + 1, box.end)
    .filter((node) => outline.length(node) > 0 && outline.length(node) < LONGEST_BYLINE);
  const named = inner.filter((node) => outline.is(node, MARK.name) || isProfileLink(node));
  const names = named.filter((node, at) => (named[at + 1]?.index ?? node.end) >= node.end).flatMap(read);
  if (names.length > 0) return names;
  if (outline.length(box) < LONGEST_BYLINE) return read(box);
  const title = inner.find((node) => outline.is(node, MARK.heading | MARK.title) || /^(?:strong|b|a)$/.test(node.name));
  return title ? read(title) : [];
}

function bylineElements({ outline, headline, lines }: Layout, around: Surroundings): PageNode[] {
  const middle = lines.length > 2 ? lines[lines.length >> 1]?.first : undefined;
  const isByline = (node: PageNode): boolean =>
    outline.length(node) > 0 &&
    outline.length(node) <= LONGEST_BOX &&
    ![headline.node, middle].some((part) => part && contains(node, part)) &&
    !OTHER_CREDIT.test(node.attribute('class') ?? '') &&
    // Some themes mark the site's name in their banner as the author.
    !closest(node, (outer) => outline.is(outer, MARK.logo) && outline.length(outer) === outline.length(node), 2) &&
    !closest(node, ({ name }) => name === 'figure', 3) &&
    !around.isForeign(node);
  const boxes: PageNode[] = [];
  for (const node of outline.elements.filter((one) => outline.is(one, MARK.author) || isProfileLink(one))) {
    if (node.index >= (boxes.at(-1)?.end ?? 0) && isByline(node)) boxes.push(node);
  }
  return boxes;
}

/** Those that the markup calls bylines, the nearest first. Neighbours of one kind make one byline. */
export function markedBylines(layout: Layout, around: Surroundings, style: DateStyle): Byline[] {
  const { outline } = layout;
  const boxes = bylineElements(layout, around)
    .map((node) => ({ node, place: around.placeOf(node), distance: around.distanceOf(node) }))
    .sort((left, right) => PLACE_RANKS[left.place] - PLACE_RANKS[right.place] || left.distance - right.distance)
    .slice(0, MAX_BYLINES)
    .map((box) => ({
      ...box,
      kind: `${box.node.name} ${box.node.attribute('class')?.split(' ')[0]}`,
      at: outline.position(box.node.index),
      names: namesWithin(outline, box.node, style),
    }));
  return boxes.map(({ node, place, kind, at }) => ({
    place,
    names: boxes
      .filter((other) => other.kind === kind && Math.abs(other.at - at) < NEIGHBOURLY)
      .sort((left, right) => left.at - right.at)
      .flatMap(({ names }) => names),
    isLinked: outline.nodes.slice(node.index, node.end).some(isProfileLink),
  }));
}

/** The names that a word such as "by" introduces, for each short line in this place. */
export function unmarkedBylines(layout: Layout, around: Surroundings, style: DateStyle, place: Place): string[][] {
  const { headline, outline } = layout;
  const mayBeByline = ({ first, length }: Line): boolean =>
    length < LONGEST_BYLINE &&
    around.placeOf(first) === place &&
    !(headline.node && contains(headline.node, first)) &&
    !closest(first, (node) => outline.is(node, MARK.picture), 3) &&
    !around.isForeign(first);
  const lines = around.lines().filter(mayBeByline);
  // A label such as "Author:" may have a line to itself.
  return lines.map(({ length, text }, at) =>
    namesIntroduced(length < LONGEST_LABEL ? `${text} ${lines[at + 1]?.text ?? ''}` : text, style),
  );
}
