import { columnsFor } from '../../spiders/site-list/columns.js';
import { type Cell, type Heading, readColumn, SHEET_FILE } from '../../spiders/site-list/read-column.js';
import type { Row } from '../../spiders/site-list/read-rows.js';
import { webUrl } from '../../text/web-url.js';

export type ListLine = { readonly line: number } & (
  | { readonly url: string }
  | { readonly problem: string; readonly text: string }
);

const MAX_LINE_CHARACTERS = 16_384;
const MAX_TITLE_LINES = 20;
const LINE = /([^\r\n]*)(?:\r*\n|\r|$)/g;
const INVISIBLE = /[\u200b\u200e\u200f\u2060\ufeff]/g;
/** Comments and headings; Markdown's fences and rules; a spreadsheet's empty rows. */
const NO_ENTRY = /^(?:["']?#|\/\/\s|<!--.*-->$|```|~~~|[-=*_|:,;"\s]*$)/;
const BULLET = /^(?:(?:[-*+•>]|\d{1,9}[.)]|\[[ xX]\])\s+)+/;
const MARKDOWN_LINK =
  /(!?)\[(?:[^[\]]|\[[^[\]]*\])*\]\(\s*(<[^<>]*>|(?:[^\s()]|\([^\s()]*\))+)(?:\s+["'][^()]*["'])?\s*\)/g;
const BARE_URL = /(?<=^|[\s<"'`“‘(|*_,;:])(?:https?:\/\/|(?<=^["'`<]?)www\.)[^\s<>"`“”]+/gi;
/** What may follow a bare URL. Any other word may be the rest of a URL with a space in it. */
const AFTER_URL = /^(?:$|[<>"`“”]|\s*\t|\s+(?:[-–—|([:,;<"]|\/\/|https?:\/\/))/i;
const CLOSERS: Readonly<Record<string, string>> = { '(': ')', "'": "'", '‘': '’', '*': '*', _: '_', '|': '|' };
const HAS_URL = /https?:\/\/|www\./i;
const RUNS_ON = 'may run into the next cell; head the column of URLs with url, or put the URL in double quotes';
const OVERFLOWS = 'is in a row with more cells than the header; put quotes around a value that holds the separator';

function withoutWrapping(url: string, before: string): string {
  let end = url.length;
  while (',;'.includes(url[end - 1] ?? '.')) end -= 1;
  for (let at = before.length - 1; at >= 0 && CLOSERS[before[at] ?? ''] === url[end - 1]; at -= 1) end -= 1;
  return url.slice(0, end);
}

/** The URLs as written, or why there is none. */
function urlsIn(text: string): string[] | string {
  const links = [...text.matchAll(MARKDOWN_LINK)].filter(([, image]) => !image);
  if (links.length > 0) return links.map(([, , target = '']) => target.replace(/^<|>$/g, ''));
  const bare = [...text.matchAll(BARE_URL)];
  if (bare.length === 0) return 'is no URL; start it with http:// or https://';
  if (bare.some((found) => !AFTER_URL.test(text.slice(found.index + found[0].length)))) {
    return 'has words after its URL; write a space in a URL as %20, and put # before a note';
  }
  return bare.map((found) => withoutWrapping(found[0], text.slice(0, found.index)));
}

function* entriesOn(line: number, written: string, isSheet: boolean): Generator<ListLine> {
  if (written.length > MAX_LINE_CHARACTERS) {
    yield { line, text: written, problem: `is over ${MAX_LINE_CHARACTERS} characters long; write one URL a line` };
    return;
  }
  const text = written.replace(INVISIBLE, '').trim().replace(BULLET, '');
  if (NO_ENTRY.test(text)) return;
  const note = text.search(/\s#(?![^[]*\]\()/);
  const found = urlsIn(note < 0 ? text : text.slice(0, note).trimEnd());
  if (typeof found === 'string') {
    yield { line, text, problem: found };
    return;
  }
  for (const typed of found) {
    const url = webUrl(typed.replace(/^(?=www\.)/i, 'https://'));
    if (url === null) yield { line, text, problem: 'is no valid http or https URL' };
    else if (isSheet && /[,;]/.test(typed) && !text.includes(`"${typed}"`)) yield { line, text, problem: RUNS_ON };
    else yield { line, url };
  }
}

/** The row that heads a column of URLs, above the first of them. A Markdown table is read by its lines. */
function headingIn(rows: readonly Row[], separator: string): Heading | undefined {
  const firstUrl = rows.findIndex(({ cells }) => cells.some((cell) => HAS_URL.test(cell)));
  const holdsUrls = (column: number): boolean => rows.some(({ cells }) => HAS_URL.test(cells[column] ?? ''));
  return rows
    .slice(0, Math.max(firstUrl, 0))
    .filter(({ cells }) => cells.length > 1 && (separator !== '|' || cells[0] !== ''))
    .flatMap((row) =>
      columnsFor('url', row.cells)
        .filter(holdsUrls)
        .slice(0, 1)
        .map((column) => ({ row, column })),
    )
    .at(-1);
}

function* entriesOfSheet(cells: readonly Cell[]): Generator<ListLine> {
  for (const { number: line, text, overflows } of cells) {
    if (overflows) yield { line, text, problem: OVERFLOWS };
    else if (text === '') yield { line, text, problem: 'is empty; put a URL in that column, or remove the row' };
    else yield* entriesOn(line, text, false);
  }
}

/**
 * Reads a list as people keep one: with comments, bullets, Markdown links and notes, or as a column of a sheet.
 * Duplicates are left in. `label` is the file's name.
 */
export function* readUrlList(list: string, label = 'the list'): Generator<ListLine> {
  const cells = readColumn(list, label, headingIn);
  if (cells) return yield* entriesOfSheet(cells);
  let line = 0;
  let isBegun = false;
  let isSheet = SHEET_FILE.test(label);
  for (const [, written = ''] of list.matchAll(LINE)) {
    line += 1;
    isBegun ||= line > MAX_TITLE_LINES || HAS_URL.test(written);
    if (!isBegun && !written.startsWith('#') && columnsFor('url', [written.slice(0, 100)]).length > 0) {
      // Under a lone heading there is no other cell to run into.
      isSheet = false;
      continue;
    }
    yield* entriesOn(line, written, isSheet);
  }
}
