// Cards that lead to other articles: a linked heading, with a picture or a sentence or two.

import type { PageNode } from '../../markup/page-tree.js';
import { MARK } from './marks.js';
import { closest, contains, type Outline } from './outline.js';

const LONGEST_CARD = 500;
const SHORTEST_TITLE = 15;
const CARD_LEVELS = 5;

const isLink = ({ name }: PageNode): boolean => name === 'a';

function linksAway(outline: Outline, title: PageNode): boolean {
  const length = outline.length(title);
  if (length < SHORTEST_TITLE || length > LONGEST_CARD || outline.linked(title) < length * 0.8) return false;
  const link = closest(title, isLink, CARD_LEVELS) ?? outline.nodes.slice(title.index, title.end).find(isLink);
  return !link?.attribute('href')?.includes('#');
}

export function findTeasers(outline: Outline, headline: PageNode | undefined): PageNode[] {
  const { is, length, images } = outline;
  const fits = (node: PageNode): boolean => length(node) <= LONGEST_CARD && !(headline && contains(node, headline));
  const isCard = (node: PageNode): boolean =>
    node.name === 'li' || node.name === 'article' || is(node, MARK.card) || images(node) > 0;
  const cards: PageNode[] = [];
  const isTitle = (node: PageNode): boolean =>
    is(node, MARK.heading | MARK.title) || (isLink(node) && is(node.parent ?? node, MARK.card));
  for (const node of outline.elements.filter(isTitle)) {
    if (node.index < (cards.at(-1)?.end ?? 0) || !linksAway(outline, node)) continue;
    let card: PageNode | undefined;
    for (let outer = node.parent, up = 0; outer && fits(outer) && up < CARD_LEVELS; outer = outer.parent, up++) {
      if (isCard(outer)) card = outer;
    }
    if (card) cards.push(card);
  }
  return cards;
}
