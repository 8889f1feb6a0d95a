// What lies among an article's paragraphs and is known by its text rather than by its markup.

import type { PageNode } from '../../markup/page-tree.js';
import { tagSet } from '../../markup/tag-rules.js';
import type { Headline } from './headline.js';
import { type Line, letters } from './lines.js';
import { MARK } from './marks.js';
import { closest, contains, type Outline } from './outline.js';
import { endsSentence, isSentence } from './prose.js';
import { isPitch, isStockLine } from './stock-phrases.js';

const ADDRESS = /^(?:https?:|www\.|pic\.)|@/;
const SMALL_PRINT = tagSet('em i small sub');
const BOX_TAGS = tagSet('div ul section article aside');
const SHORTEST_HEADLINE = 30;
const SHORT_LINE = 80;
const LONGEST_NOTICE = 250;
const LARGEST_SHARE = 0.4;

const lengthOf = (some: Iterable<Line>): number => [...some].reduce((sum, { length }) => sum + length, 0);
const isLink = ({ name }: PageNode): boolean => name === 'a';

/** A line that is only a link to another page: a headline, not a sentence of this article. */
function isTeaser(line: Line): boolean {
  const { block, linked, length, pieces } = line;
  if (block.name === 'tr' || linked < 0.8 * length) return false;
  if (pieces.every((piece) => closest(piece, isLink, 4)?.attribute('href')?.startsWith('#') ?? true)) return false;
  return (
    length >= SHORTEST_HEADLINE &&
    !ADDRESS.test(line.text) &&
    !line.text.endsWith('.') &&
    block.parent?.name !== 'blockquote'
  );
}

const isNotice = (line: Line): boolean => line.length <= LONGEST_NOTICE && isStockLine(line.text);

const isSetApart = ({ pieces, block }: Line): boolean =>
  pieces.every((piece) => closest(piece, (node) => node !== block && SMALL_PRINT.has(node.name), 3));

/** Small print straight after a picture. */
function isCaption(outline: Outline, line: Line, previous: Line | undefined): boolean {
  if (!previous || line.length > LONGEST_NOTICE) return false;
  const from = previous.pieces.at(-1)?.index ?? 0;
  return outline.images({ index: from, end: line.first.index }) > 0 && isSetApart(line);
}

function isBylineOrDate(line: Line): boolean {
  return (
    line.length < SHORT_LINE && !endsSentence(line) && /^(?:by|von)\b|^[·|] |\b(?:19|20)\d\d\b|\d:\d\d/i.test(line.text)
  );
}

/** A heading with nothing under it, a bare link, or a plea to follow or subscribe, after the last paragraph. */
function isEndMatter(outline: Outline, line: Line): boolean {
  if (outline.is(line.block, MARK.heading)) return line.length < SHORT_LINE;
  if (line.length > LONGEST_NOTICE * 2 || outline.is(line.block, MARK.code)) return false;
  if (line.linked === line.length)
    return line.length < SHORTEST_HEADLINE && line.block.name !== 'li' && !ADDRESS.test(line.text);
  if (isSetApart(line)) return line.linked > 0 || isPitch(line.text);
  return line.length <= LONGEST_NOTICE && line.linked > 0 && isPitch(line.text);
}

/** Whether a line is in a box of links that is a small part of the text. */
function isInLinkBox({ length, linked, prose }: Outline, { block }: Line, total: number): boolean {
  const isBox = (node: PageNode): boolean =>
    BOX_TAGS.has(node.name) && length(node) < total / 2 && linked(node) > 0.6 * length(node) && prose(node) < 100;
  return !!closest(block, isBox, 4);
}

/** Those after the headline, where it comes before the first paragraph. */
function afterHeadline(lines: readonly Line[], { text: title, node }: Headline): readonly Line[] {
  const plainTitle = letters(title ?? '');
  const isHeadline = (line: Line): boolean =>
    (!!node && contains(node, line.first)) ||
    (line.length < plainTitle.length * 3 && letters(line.text) === plainTitle);
  const opening = lines.findIndex((line) => line.length >= SHORT_LINE && isSentence(line) && !isHeadline(line));
  const start = lines.slice(0, opening < 0 ? undefined : opening).findLastIndex(isHeadline) + 1;
  return start < lines.length ? lines.slice(start) : lines;
}

const hasCode = ({ is }: Outline, { block, pieces }: Line): boolean =>
  is(block, MARK.code) || pieces.some((piece) => closest(piece, (node) => is(node, MARK.code), 2));

function strayLines(outline: Outline, lines: readonly Line[], total: number): Set<Line> {
  const stray = new Set<Line>();
  for (let at = lines.length - 1; at >= 0; at--) {
    const [previous, line, next] = [lines[at - 1], lines[at] as Line, lines[at + 1]];
    const isLinks = line.linked > 0 && isTeaser(line);
    // "Comments" may head a section of the text.
    const headsText =
      outline.is(line.block, MARK.heading) &&
      next &&
      !stray.has(next) &&
      endsSentence(next) &&
      outline.length({ index: line.block.end, end: next.first.index }) === 0;
    const isStray =
      isLinks ||
      isInLinkBox(outline, line, total) ||
      (!headsText && isNotice(line)) ||
      isCaption(outline, line, previous);
    if (isStray && !hasCode(outline, line)) stray.add(line);
  }
  return stray;
}

/** The lines that remain without the headline, stray links, notices and the like. */
export function withoutLeftovers(outline: Outline, all: readonly Line[], headline: Headline): readonly Line[] {
  const lines = afterHeadline(all, headline);
  const total = lengthOf(lines);
  const dropped = strayLines(outline, lines, total);
  for (const line of lines) {
    if (isBylineOrDate(line) && !hasCode(outline, line)) dropped.add(line);
    else if (!dropped.has(line) && line.length >= SHORT_LINE) break;
    else if (line.block.name === 'li' || line.block.name === 'tr') break;
  }
  for (const line of lines.toReversed()) {
    if (!dropped.has(line) && !isEndMatter(outline, line)) break;
    dropped.add(line);
  }
  // An article that is mostly such lines is a list of links, or very short, and they are its content.
  return lengthOf(dropped) > total * LARGEST_SHARE ? lines : lines.filter((line) => !dropped.has(line));
}
