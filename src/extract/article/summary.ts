// The opening summary, which most sites set apart from the body, under the headline.

import type { PageNode } from '../../markup/page-tree.js';
import { declarationsOf } from './declarations.js';
import { type Line, letters, readLines } from './lines.js';
import { MARK } from './marks.js';
import { closest, contains, type Outline } from './outline.js';
import { endsSentence, isSentence } from './prose.js';

const SHORTEST_SUMMARY = 50;
const SHORTEST_UNNAMED = 60;
const FARTHEST = 1200;
const COMPARED_LETTERS = 40;
const CREDITS = /^(?:by|von|posted|published|written|updated)\b|\b(?:19|20)\d\d\b/i;
const NO_SUMMARY =
  MARK.foreign |
  MARK.footer |
  MARK.comments |
  MARK.consent |
  MARK.hidden |
  MARK.author |
  MARK.picture |
  MARK.facts |
  MARK.date;

/** The lines between the headline and the body that introduce the article. */
export function summaryLines(outline: Outline, headline: PageNode, body: readonly Line[]): Line[] {
  const start = body[0]?.first;
  if (!start || start.index < headline.end) return [];
  const frame = closest(headline, (node) => contains(node, start)) as PageNode;
  const between = readLines(outline, frame, (node) => node.end <= headline.end || node.index > start.index).filter(
    ({ first }) => first.index >= headline.end && first.index < start.index,
  );
  if (!between.some((line) => line.length >= SHORTEST_SUMMARY || isSentence(line))) return [];
  const opening = (text: string): string => letters(text.slice(0, COMPARED_LETTERS * 3)).slice(0, COMPARED_LETTERS);
  const { meta } = declarationsOf(headline);
  const described = new Set([...meta('og:description'), ...meta('description')].map(opening));
  const seen = new Set([opening(headline.text().trim()), ...body.slice(0, 3).map(({ text }) => opening(text))]);
  const isWithin = ({ first }: Line, test: (node: PageNode) => boolean): boolean => {
    const found = closest(first, (node) => contains(node, headline) || contains(node, start) || test(node));
    return !!found && !contains(found, headline) && !contains(found, start);
  };
  const header = closest(headline, ({ name }) => name === 'header', 2);
  const isInHeader = ({ first }: Line): boolean => !!header && contains(header, first) && !contains(header, start);
  return between.filter((line) => {
    const { first, length, linked } = line;
    const isOpening = isInHeader(line) && line.block.name === 'p' && isSentence(line) && !CREDITS.test(line.text);
    if ((length < SHORTEST_SUMMARY && !isOpening) || linked * 2 > length) return false;
    if (outline.position(first.index) - outline.position(headline.end) > FARTHEST) return false;
    const key = opening(line.text);
    if (seen.has(key)) return false;
    const isNamed = described.has(key) || isWithin(line, (node) => outline.is(node, MARK.summary));
    const isAside = isWithin(
      line,
      (node) =>
        node.name !== 'header' && outline.is(node, NO_SUMMARY | MARK.furniture) && !outline.is(node, MARK.summary),
    );
    const isSummary =
      !isAside &&
      (isNamed ||
        isOpening ||
        (length >= SHORTEST_UNNAMED && endsSentence(line) && line.block.name !== 'li' && line.block.name !== 'h1'));
    if (isSummary) seen.add(key);
    return isSummary;
  });
}
