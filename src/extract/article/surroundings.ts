// The places where a page shows its article's date and author: around the headline, and at the end of the text.

import type { PageNode } from '../../markup/page-tree.js';
import type { Layout } from './layout.js';
import { type Line, readLines } from './lines.js';
import { MARK } from './marks.js';
import { closest, contains } from './outline.js';

/** `top` is by the headline or the first words, `end` by the last words, and `text` between them. */
export type Place = 'top' | 'text' | 'end' | 'far';

export interface Surroundings {
  lines(): readonly Line[];
  placeOf(node: PageNode): Place;
  /** In characters, from the headline. What comes before it counts as farther. */
  distanceOf(node: PageNode): number;
  /** Whether it is in a comment, a menu, a teaser of another article or the site's footer. */
  isForeign(node: PageNode): boolean;
}

const LONGEST_MARGIN = 250;
const REACH = { beforeHeadline: 120, afterHeadline: 500, aroundStart: 150, beforeEnd: 150, afterEnd: 400 };

export function surroundingsOf({ root, outline, headline, lines }: Layout): Surroundings {
  const { position, is } = outline;
  const first = lines[0]?.first ?? root;
  const middle = lines[lines.length >> 1]?.first ?? root;
  const anchor = headline.node ?? first;
  const [top, below] = [position(anchor.index), position(headline.node?.end ?? first.index)];
  const [start, end] = [position(first.index), position(lines.at(-1)?.pieces.at(-1)?.end ?? root.end)];
  const isAround = (node: PageNode): boolean => contains(node, anchor) || contains(node, middle);
  const isOwnFooter = (node: PageNode): boolean => {
    const holder = closest(node, isAround) ?? root;
    return (
      holder.name === 'article' ||
      /entry|post|article|content/i.test(
        `${node.attribute('class')} ${holder.name === 'body' ? '' : holder.attribute('class')}`,
      )
    );
  };
  // A narrow column beside the text may hold its date and author.
  const isMargin = (node: PageNode): boolean =>
    node.name !== 'nav' &&
    outline.length(node) <= LONGEST_MARGIN &&
    placeOf(node) !== 'far' &&
    !outline.nodes
      .slice(node.index, Math.min(node.end, node.index + LONGEST_MARGIN))
      .some((one) => is(one, MARK.heading) || (one.name === 'li' && outline.linked(one) > 15));
  const isApart = (node: PageNode): boolean => {
    if (is(node, MARK.comments | MARK.consent))
      return (is(node, MARK.block) && !is(node, MARK.date | MARK.facts)) || outline.length(node) > 100;
    if (node.name === 'blockquote' || is(node, MARK.code)) return true;
    if (node.name === 'article') return placeOf(node) !== 'top';
    if (is(node, MARK.footer)) return !isOwnFooter(node);
    if (
      node.name === 'aside' &&
      node.parent?.name === 'article' &&
      isAround(node.parent) &&
      outline.linked(node) * 2 < outline.length(node)
    )
      return false;
    return is(node, MARK.foreign) && !isMargin(node);
  };
  function placeOf({ index }: PageNode): Place {
    const at = position(index);
    if (at >= top - REACH.beforeHeadline && at <= below + REACH.afterHeadline) return 'top';
    if (Math.abs(at - start) <= REACH.aroundStart) return 'top';
    if (at >= end - REACH.beforeEnd && at <= end + REACH.afterEnd) return 'end';
    return at > top && at < end ? 'text' : 'far';
  }
  let all: Line[] | undefined;
  return {
    lines: () => {
      all ??= readLines(outline, root);
      return all;
    },
    placeOf,
    distanceOf: ({ index }) =>
      position(index) < top ? (top - position(index)) * 3 : Math.max(0, position(index) - below),
    isForeign(node) {
      const outer = closest(node, (one) => isAround(one) || isApart(one));
      return !!outer && !isAround(outer);
    },
  };
}
