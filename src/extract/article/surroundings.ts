// The places where a page shows its article's date and author: around the headline, and at the end of the text.

import type { PageNode } from '../../markup/page-tree.js';
import type { Layout } from './layout.js';
import { type Line, readLines } from './lines.js';
import { MARK } from './marks.js';
import { closest, contains, type Outline } from './outline.js';

/** `top` is by the headline or the first words, `end` by the last words, and `text` between them. */
export type Place = 'top' | 'text' | 'end' | 'far';

export interface Surroundings {
  /** Every line of the page but its menus. */
  lines(): readonly Line[];
  placeOf(node: PageNode): Place;
  /** In characters, from the headline. What comes before it counts as farther. */
  distanceOf(node: PageNode): number;
  /** Whether it is in a comment, a menu, a teaser of another article or the site's footer. */
  isForeign(node: PageNode): boolean;
}

/** In characters of text. */
const REACH = { beforeHeadline: 120, afterHeadline: 500, aroundStart: 150, beforeEnd: 150, afterEnd: 400 };
const LONGEST_MARGIN = 250;
const LONGEST_COUNT = 100;
const LONGEST_LABEL = 15;
const ARTICLE_CLASS = /entry|post|article|content/i;

type Placing = Pick<Surroundings, 'placeOf' | 'distanceOf'>;

function placing({ root, outline: { position }, headline, lines }: Layout): Placing {
  const first = lines[0]?.first ?? root;
  const [top, below] = [position((headline.node ?? first).index), position(headline.node?.end ?? first.index)];
  const [start, end] = [position(first.index), position(lines.at(-1)?.pieces.at(-1)?.end ?? root.end)];
  return {
    placeOf({ index }) {
      const at = position(index);
      if (at >= top - REACH.beforeHeadline && at <= below + REACH.afterHeadline) return 'top';
      if (Math.abs(at - start) <= REACH.aroundStart) return 'top';
      if (at >= end - REACH.beforeEnd && at <= end + REACH.afterEnd) return 'end';
      return at > top && at < end ? 'text' : 'far';
    },
    distanceOf({ index }) {
      const at = position(index);
      return at < top ? (top - at) * 3 : Math.max(0, at - below);
    },
  };
}

/** A narrow column beside the text, with no heading and no list of links, may hold its date and author. */
function isMargin({ is, length, linked, nodes }: Outline, node: PageNode): boolean {
  if (node.name === 'nav' || length(node) > LONGEST_MARGIN) return false;
  const inner = nodes.slice(node.index, Math.min(node.end, node.index + LONGEST_MARGIN));
  return !inner.some((one) => is(one, MARK.heading) || (one.name === 'li' && linked(one) > LONGEST_LABEL));
}

/** `holder` is the nearest element around it that also holds the article's headline or text. */
function isApart(outline: Outline, node: PageNode, holder: PageNode, place: Place): boolean {
  const { is, length } = outline;
  // A count of comments may share its element with the date.
  if (is(node, MARK.comments | MARK.consent))
    return (is(node, MARK.block) && !is(node, MARK.date | MARK.facts)) || length(node) > LONGEST_COUNT;
  if (node.name === 'blockquote' || is(node, MARK.code)) return true;
  if (node.name === 'article') return place !== 'top';
  if (is(node, MARK.footer)) {
    const classes = `${node.attribute('class')} ${holder.name === 'body' ? '' : holder.attribute('class')}`;
    return holder.name !== 'article' && !ARTICLE_CLASS.test(classes);
  }
  if (node.name === 'aside' && holder.name === 'article' && node.parent === holder)
    return length(node) > LONGEST_MARGIN;
  return is(node, MARK.foreign) && (place === 'far' || !isMargin(outline, node));
}

export function surroundingsOf(layout: Layout): Surroundings {
  const { root, outline, headline, lines } = layout;
  const { placeOf, distanceOf } = placing(layout);
  const anchors = [headline.node ?? lines[0]?.first ?? root, lines[lines.length >> 1]?.first ?? root];
  const isAround = (node: PageNode): boolean => anchors.some((anchor) => contains(node, anchor));
  const verdicts = new Map<PageNode, boolean>();
  function isForeign(node: PageNode): boolean {
    if (!node.parent || isAround(node)) return false;
    let verdict = verdicts.get(node);
    verdict ??= isForeign(node.parent) || isApart(outline, node, closest(node, isAround) ?? root, placeOf(node));
    verdicts.set(node, verdict);
    return verdict;
  }
  let shown: Line[] | undefined;
  return {
    placeOf,
    distanceOf,
    isForeign,
    lines() {
      shown ??= readLines(outline, root, (node) => outline.is(node, MARK.menu));
      return shown;
    },
  };
}
