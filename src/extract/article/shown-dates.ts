// The dates that a reader sees, ranked by how likely each is to be the article's own.

import type { PageNode } from '../../markup/page-tree.js';
import { type DateStyle, type FoundDate, findDates } from '../dates/find-dates.js';
import { parseStatedDate } from '../dates/stated-date.js';
import { type DateKind, kindOfDate, speaksOfOwnPage } from './date-labels.js';
import type { Layout } from './layout.js';
import { type Line, textOf } from './lines.js';
import { MARK } from './marks.js';
import { closest, contains } from './outline.js';
import type { Place, Surroundings } from './surroundings.js';

export interface ShownDate {
  readonly iso: string;
  /** Whether the page calls it the date of a change. */
  readonly isChange: boolean;
  readonly score: number;
}

/** A sure date stands where an article's date does, and is written or marked like one. */
export const SCORE = { sure: 5, likely: 3, plausible: 2, possible: 0 };

const PLACE_SCORES: Record<Place, number> = { top: 4, end: 1.5, text: -1, far: -2.5 };
const DATE_ATTRIBUTES = ['datetime', 'content', 'title', 'data-date', 'data-time', 'data-timestamp'];
const DIGITS = /(?:19|20|25)\d\d|\d[-/.]\d\d?[-/.]\d|[٠-٩۰-۹०-९০-৯๐-๙０-９]/;
const SHORT_LINE = 100;
const LONGEST_READ = 300;
const LONGEST_MARKED = 250;
const MAX_DATES = 400;

interface Sighting {
  readonly iso: string;
  readonly node: PageNode;
  readonly kind: DateKind;
  /** Whether its words tie it to this page, wherever it stands. */
  readonly isOwn: boolean;
  /** What the way that it is written says for or against it. */
  readonly form: number;
}

const hasDigits = ({ value }: PageNode): boolean => DIGITS.test(value);

/** The text node in which a place in the line's text lies. */
function pieceAt({ pieces, first }: Line, offset: number): PageNode {
  let end = 0;
  return (
    pieces.find((piece) => {
      end += textOf(piece).length + 1;
      return end > offset;
    }) ?? first
  );
}

function formOf(
  text: string,
  { start, end, hasTime, hasShortYear }: FoundDate,
  node: PageNode,
  kind: DateKind,
): number {
  const [before, after] = [text.slice(0, start), text.slice(end)];
  const mayBeVersion = hasShortYear && !hasTime && !/\d\d\D\d\d\D/.test(text.slice(start, end));
  if (mayBeVersion) return /^$|[,|] $/.test(before) && after === '' ? -1 : -4.5;
  const isLabelled = kind !== 'unknown' && (start < 60 || after.length < 5) && text.length < LONGEST_READ;
  const isInSentence = /\p{Ll} $/u.test(before) && /^(?:,? \p{Ll}|\.)/u.test(after) && textOf(node).length > 60;
  if (isInSentence) return isLabelled ? -1 : -5.5;
  if (text.length <= SHORT_LINE || textOf(node).length < 40) return hasTime ? 1.5 : 1;
  // A dateline: "Berlin, 4 March 2026 – The harbour…".
  const isDateline = start < 40 && /(?:^|[,(] ?|, (?:den|le) )$/.test(before) && /^ ?[-–—.:)|/(]/.test(after);
  return isDateline || isLabelled ? -1 : -4.5;
}

function sightingsIn(line: Line, style: DateStyle): Sighting[] {
  const text = line.text.slice(0, LONGEST_READ);
  return findDates(text, style).map((date, at, dates) => {
    const node = pieceAt(line, date.start);
    const label = text.slice(dates[at - 1]?.end, date.start);
    const kind = kindOfDate(label, text.slice(date.end));
    const isOwn = kind !== 'unknown' && speaksOfOwnPage(label);
    return { iso: date.iso, node, kind, isOwn, form: formOf(text, date, node, kind) };
  });
}

/** A date in an attribute, as in <time datetime> and <abbr title>. */
function sightingsAt(element: PageNode, style: DateStyle): Sighting[] {
  let iso: string | null = null;
  for (const name of DATE_ATTRIBUTES) iso ??= parseStatedDate(element.attribute(name) ?? '', style);
  if (!iso) return [];
  const { previous } = element;
  const lead = (previous?.kind === 'text' && !previous.value.trim() ? previous.previous : previous)?.text().slice(-200);
  const label = `${lead ?? ''} ${element.text().replace(/\p{Nd}.*/su, '')}`.replace(/\s+/g, ' ');
  return [{ iso, node: element, kind: kindOfDate(label, ''), isOwn: false, form: 2 }];
}

function findSightings({ outline }: Layout, around: Surroundings, style: DateStyle, least: number): Sighting[] {
  const mayScore = (node: PageNode): boolean => least < SCORE.sure || around.placeOf(node) !== 'far';
  const marked = outline.marked.filter(
    (node) => outline.is(node, MARK.date | MARK.modified) && outline.length(node) < LONGEST_MARKED,
  );
  const lines = around.lines().filter(({ pieces }) => pieces.some(mayScore) && pieces.some(hasDigits));
  return [
    ...marked
      .slice(0, MAX_DATES)
      .filter(mayScore)
      .flatMap((node) => sightingsAt(node, style)),
    // A page with more has a table of dates, and its own stands above or below that.
    ...(lines.length > MAX_DATES ? [...lines.slice(0, MAX_DATES / 2), ...lines.slice(-MAX_DATES / 2)] : lines).flatMap(
      (line) => sightingsIn(line, style),
    ),
  ].filter(
    ({ iso, node, kind, isOwn }) =>
      iso > '1990' && iso < '2100' && kind !== 'other' && (isOwn || !around.isForeign(node)),
  );
}

function judged(
  { outline, headline }: Layout,
  around: Surroundings,
  { iso, node, kind, isOwn, form }: Sighting,
): ShownDate {
  const marked = (marks: number, levels: number): PageNode | undefined =>
    closest(node, (outer) => outline.is(outer, marks) && outline.length(outer) < LONGEST_MARKED, levels);
  // WordPress marks a date that was never changed as both.
  const changeMark = kind === 'unknown' ? marked(MARK.modified, 2) : undefined;
  const isChange =
    kind === 'change' || (!!changeMark && !/publi|entry-date/i.test(changeMark.attribute('class') ?? ''));
  let score = form + PLACE_SCORES[around.placeOf(node)] - Math.min(1, around.distanceOf(node) / 400);
  if (marked(MARK.date | MARK.facts | MARK.author, 4)) score += 2;
  else if (marked(MARK.picture, 3) || closest(node, ({ name }) => name === 'td' || name === 'figcaption', 2))
    score -= 3;
  if (kind !== 'unknown') score += 3;
  if ((headline.node && contains(headline.node, node)) || outline.linked(node) > 40) score -= 3;
  return { iso, isChange, score: isOwn ? Math.max(score, SCORE.likely) : score };
}

/** Those with at least this score, the likeliest first. One that is far from the article is never sure. */
export function shownDates(layout: Layout, around: Surroundings, style: DateStyle, least: number): ShownDate[] {
  return findSightings(layout, around, style, least)
    .map((sighting) => judged(layout, around, sighting))
    .filter(({ score }) => score >= least)
    .sort((left, right) => right.score - left.score);
}
