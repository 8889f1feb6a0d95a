// The dates that a reader sees, ranked by how likely each is to be the article's own.

import type { PageNode } from '../../markup/page-tree.js';
import { type DateStyle, type FoundDate, findDates } from '../dates/find-dates.js';
import { parseStatedDate } from '../dates/stated-date.js';
import type { Layout } from './layout.js';
import { type Line, textOf } from './lines.js';
import { MARK } from './marks.js';
import { closest } from './outline.js';
import type { Place, Surroundings } from './surroundings.js';

export interface ShownDate {
  readonly iso: string;
  /** Whether the page calls it the date of a change. */
  readonly isChange: boolean;
  /** Above 0, it is probably about this article. From SURE, it stands where and as an article's date does. */
  readonly score: number;
}

export const SURE = 5;

const PUBLISHED =
  /(?:publi|posted|written|created|released|filed|veröffentl|erschienen|erstellt|geschrieben|verfasst|gepostet|eingestellt|mitteilung|meldung|datum|\bdate\b|fecha|posté|pubblicat|gepubliceerd|geplaatst|opublikowan|опубл|yayın|发布|發布|公開|投稿|입력)\D{0,28}$/i;
const PUBLISHED_AFTER = /^.{0,30} (?:veröffentlicht|geschrieben|erstellt|gepubliceerd)/;
const CHANGED =
  /(?:updat|modifi|revis|edited|changed|aktualis|geändert|änderung|bearbeitet|zuletzt|\bstand\b|mis à jour|mise à jour|actualiza|atualiza|aggiorna|bijgewerkt|aktualiz|обновл|güncel|更新|수정)\D{0,22}$/i;
const PLACE_SCORES: Record<Place, number> = { top: 4, end: 1.5, text: -1, far: -2.5 };
const DATE_ATTRIBUTES = ['datetime', 'content', 'title', 'data-date', 'data-time', 'data-timestamp'];
const SHORT_LINE = 100;
const LONGEST_READ = 300;
const MAX_DATES = 200;

interface Sighting {
  readonly iso: string;
  readonly node: PageNode;
  /** The words before it. */
  readonly label: string;
  /** What the way that it is written says for or against it. */
  readonly form: number;
}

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

function formOf(text: string, { start, end, hasTime, hasShortYear }: FoundDate, node: PageNode): number {
  const [before, after] = [text.slice(0, start), text.slice(end)];
  const doubt = hasShortYear && !hasTime && !/\d\d\D\d\d\D/.test(text.slice(start, end)) ? 5.5 : 0;
  const isInSentence = /\p{Ll} $/u.test(before) && /^(?:,? \p{Ll}|\.)/u.test(after) && textOf(node).length > 60;
  if (isInSentence) return (PUBLISHED_AFTER.test(after) ? 1 : -5.5) - doubt;
  if (text.length <= SHORT_LINE || textOf(node).length < 40) return (hasTime ? 1.5 : 1) - doubt;
  // A dateline: "Berlin, 4 March 2026 – The harbour…".
  return (start < 40 && /(?:^|[,(] ?|, den )$/.test(before) && /^ ?[-–—.:)|/]/.test(after) ? -1 : -4.5) - doubt;
}

function sightingsIn(line: Line, style: DateStyle): Sighting[] {
  const text = line.text.slice(0, LONGEST_READ);
  return findDates(text, style).map((date, at, dates) => {
    const node = pieceAt(line, date.start);
    return { iso: date.iso, node, label: text.slice(dates[at - 1]?.end, date.start), form: formOf(text, date, node) };
  });
}

/** A date in an attribute, as in <time datetime> and <abbr title>. */
function sightingAt(element: PageNode, style: DateStyle): Sighting[] {
  const iso = DATE_ATTRIBUTES.map((name) => parseStatedDate(element.attribute(name) ?? '', style)).find(Boolean);
  if (!iso) return [];
  const label = `${element.previous?.text().slice(-40) ?? ''} ${element.text().slice(0, 40).replace(/\d.*/s, '')}`;
  return [{ iso, node: element, label: label.replace(/\s+/g, ' '), form: 2 }];
}

/** The likeliest first. */
export function shownDates({ outline, headline }: Layout, around: Surroundings, style: DateStyle): ShownDate[] {
  const { is } = outline;
  const sightings: Sighting[] = [];
  const collect = (found: Sighting[]): void => {
    sightings.push(...found.filter(({ node, iso }) => iso > '1990' && iso < '2100' && !around.isForeign(node)));
  };
  for (const node of outline.elements) {
    if (is(node, MARK.date | MARK.modified) && sightings.length < MAX_DATES) collect(sightingAt(node, style));
  }
  for (const line of around.lines()) {
    if (sightings.length >= MAX_DATES * 2) break;
    if (line.length >= 6 && line.pieces.some(({ value }) => /\p{Nd}/u.test(value))) collect(sightingsIn(line, style));
  }
  const dates = sightings.map(({ iso, node, label, form }): ShownDate => {
    const marked = (marks: number, levels: number): PageNode | undefined =>
      closest(node, (outer) => is(outer, marks) && outline.length(outer) < 250, levels);
    const changeMark = marked(MARK.modified, 2);
    const isChange =
      CHANGED.test(label) ||
      (!!changeMark && !/publi|entry-date/i.test(changeMark.attribute('class') ?? '') && !PUBLISHED.test(label));
    let score = form + PLACE_SCORES[around.placeOf(node)] - Math.min(1, around.distanceOf(node) / 400);
    if (marked(MARK.date | MARK.facts | MARK.author, 4)) score += 2;
    else if (
      marked(MARK.code | MARK.picture, 3) ||
      closest(node, ({ name }) => name === 'td' || name === 'figcaption', 2)
    )
      score -= 3;
    if (PUBLISHED.test(label) || CHANGED.test(label)) score += 3;
    if (headline.node && node.index >= headline.node.index && node.index < headline.node.end) score -= 3;
    if (outline.linked(node) > 40) score -= 3;
    return { iso, isChange, score };
  });
  return dates.sort((left, right) => right.score - left.score);
}
