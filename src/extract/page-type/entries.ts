// The entries of a listing: the blocks that each stand for another page, with its headline and perhaps a summary.
import type { PageNode } from '../../markup/page-tree.js';
import { closest } from '../article/outline.js';
import { looksLikeArchive } from './address-hints.js';
import { hasDate, isLinkLine, type Line, type PageLink } from './page-lines.js';

export interface Entry {
  readonly link: PageLink;
  readonly lines: readonly Line[];
}

const FEWEST_ALIKE = 3;
const LEAST_SHARE_ALIKE = 0.7;
/** Without a linked heading or an `<article>` around it, a longer block is a section of the page's own text. */
const LONGEST_SUMMARY = 700;
const MOST_LEVELS = 8;
const MOST_LINES = 1000;
/** A date, a category and the like. */
const MOST_LINES_ABOVE_TITLE = 5;
const FEWEST_TITLE_WORDS = 3;
const BYLINE = /\b(?:by|in|von|par|por)\b/i;

const lengthOf = (lines: readonly Line[]): number => lines.reduce((sum, { text }) => sum + text.length, 0);

/** Gives the position of the first line at or after a node's index. */
function lineFinder(lines: readonly Line[], nodeCount: number): (index: number) => number {
  const positions = new Uint32Array(nodeCount + 1).fill(lines.length);
  let from = 0;
  for (const [position, { index }] of lines.entries()) {
    positions.fill(position, from, index + 1);
    from = index + 1;
  }
  return (index) => positions[index] ?? lines.length;
}

function titleLink(line: Line): PageLink | undefined {
  if (!isLinkLine(line)) return undefined;
  const internal = line.links.filter(({ isInternal }) => isInternal);
  const size = ({ node }: PageLink): number => node.text().trim().length;
  return internal.length < 2 ? internal[0] : internal.reduce((most, one) => (size(one) > size(most) ? one : most));
}

/** Each linked heading, with as much around it as has no other heading of its rank. */
function headedEntries(lines: readonly Line[], lineAt: (index: number) => number, headline?: Line): Entry[] {
  const titles = lines.map((line) =>
    line.heading && line.linked * 2 >= line.text.length ? titleLink(line) : undefined,
  );
  const entries: Entry[] = [];
  let taken = 0;
  for (const [position, line] of lines.entries()) {
    const link = titles[position];
    if (!link || !line.heading || position < taken) continue;
    const rank = line.heading.name;
    const isForeign = (at: number): boolean => {
      const other = lines[at] as Line;
      if (other === headline) return true;
      const title = titles[at];
      return other.heading !== null && other.heading.name <= rank && title !== undefined && title.url !== link.url;
    };
    let [first, last] = [position, position + 1];
    while (first > Math.max(taken, position - MOST_LINES_ABOVE_TITLE) && !isForeign(first - 1)) first -= 1;
    while (last < Math.min(lines.length, position + MOST_LINES) && !isForeign(last)) last += 1;
    let block: PageNode = line.heading;
    for (let level = 0; level < MOST_LEVELS && block.name !== 'article' && block.name !== 'li'; level++) {
      const { parent } = block;
      if (!parent || lineAt(parent.index) < first || lineAt(parent.end) > last) break;
      block = parent;
    }
    const start = Math.min(lineAt(block.index), position);
    let end = Math.max(lineAt(block.end), position + 1);
    // Where entries have no element each, a summary is what follows the heading.
    if (end - start === 1 && block.name !== 'li' && block.parent) {
      const limit = Math.min(last, lineAt(block.parent.end));
      let stop = end;
      while (stop < limit && !lines[stop]?.heading) stop += 1;
      if (lengthOf(lines.slice(end, stop)) <= LONGEST_SUMMARY) end = stop;
    }
    entries.push({ link, lines: lines.slice(start, end) });
    taken = end;
  }
  return entries;
}

/** Rows of like elements that each link to another page, such as `<li>`s of a date and a title. */
function repeatedEntries(root: PageNode, lines: readonly Line[], lineAt: (index: number) => number): Entry[] {
  const entries: Entry[] = [];
  const entryIn = (node: PageNode): Entry | null => {
    const [start, end] = [lineAt(node.index), lineAt(node.end)];
    if (node.name !== 'article' && end - start > MOST_LEVELS * 2) return null;
    const own = lines.slice(start, end);
    const isLong = lengthOf(own) > LONGEST_SUMMARY;
    if (isLong && !(node.name === 'article' && own.some(hasDate))) return null;
    const [link] = own
      .filter((line) => isLinkLine(line) && line.links.some(({ isInternal }) => isInternal))
      .toSorted((one, other) => other.linked - one.linked)
      .slice(0, 1)
      .map(titleLink);
    return link ? { link, lines: own } : null;
  };
  const taken = new Uint8Array(lines.length);
  for (const parent of root.tree.nodes) {
    if (lineAt(parent.end) - lineAt(parent.index) < FEWEST_ALIKE || taken[lineAt(parent.index)]) continue;
    const groups = new Map<string, PageNode[]>();
    for (let child = parent.firstChild; child; child = child.next) {
      if (child.kind !== 'element' || lineAt(child.end) === lineAt(child.index)) continue;
      const shape = `${child.name} ${child.attribute('class')?.replace(/\d+|\s.*/gs, '') ?? ''}`;
      if (!groups.get(shape)?.push(child)) groups.set(shape, [child]);
    }
    for (const group of groups.values()) {
      const found = group.length < FEWEST_ALIKE ? [] : group.flatMap((node) => entryIn(node) ?? []);
      const targets = new Set(found.map(({ link }) => link.url)).size;
      if (targets < Math.max(FEWEST_ALIKE, group.length * LEAST_SHARE_ALIKE)) continue;
      for (const entry of found) {
        entries.push(entry);
        for (const { index } of entry.lines) taken[lineAt(index)] = 1;
      }
    }
  }
  return entries;
}

/** A young listing has too few rows to show a pattern. It has no date but theirs, as an article with a byline would. */
function datedRows(lines: readonly Line[]): Entry[] {
  const dated = lines.filter(hasDate);
  const isRow = (line: Line, { node, url }: PageLink): boolean => {
    const title = node.text().trim();
    if (looksLikeArchive(url) || BYLINE.test(line.text.replace(title, ''))) return false;
    if (hasDate({ ...line, text: title, hasTime: false })) return false;
    const isInList = closest(node, ({ name }) => name === 'li', 2) !== undefined;
    return dated.length > 1 || (isInList && title.split(/\s+/).length >= FEWEST_TITLE_WORDS);
  };
  const rows = dated.flatMap((line) => {
    const link = titleLink(line);
    return link && isRow(line, link) ? { link, lines: [line] } : [];
  });
  return new Set(rows.map(({ link }) => link.url)).size === dated.length ? rows : [];
}

/** `lines` are those of the page's content. No entry holds the page's own headline. */
export function entriesOf(
  root: PageNode,
  lines: readonly Line[],
  headline: Line | undefined,
  claimsArticle: boolean,
): Entry[] {
  const { length } = root.tree.nodes;
  const blocks = headedEntries(lines, lineFinder(lines, length), headline);
  const isLong = (entry: Entry): boolean => lengthOf(entry.lines) > LONGEST_SUMMARY;
  // An article's own text may stand under a link to its section.
  const headed = claimsArticle && blocks.filter(isLong).length === 1 ? blocks.filter((one) => !isLong(one)) : blocks;
  const taken = new Set(headed.flatMap((entry) => entry.lines));
  const rest = lines.filter((line) => !taken.has(line));
  const repeated = repeatedEntries(root, rest, lineFinder(rest, length));
  const entries = [...headed, ...repeated.filter((entry) => !headline || !entry.lines.includes(headline))];
  return entries.length > 0 || claimsArticle || lengthOf(lines) > LONGEST_SUMMARY ? entries : datedRows(lines);
}
