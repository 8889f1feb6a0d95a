import { UserError } from '../errors/user-error.js';
import { type Heading, readColumn, SHEET_FILE } from '../spiders/site-list/read-column.js';
import type { Row } from '../spiders/site-list/read-rows.js';
import { labelOf, readList } from './read-list.js';

const LARGEST_MB = 32;
const MAX_TITLE_ROWS = 5;
/** The surest first. */
const HEADINGS = [/^spiders?(?:[ _-]?names?)?$/i, /^names?$/i];
/** What a spreadsheet puts around the one cell of a row, and a web page into a copied name. */
const PADDING = /^[\s,;\u200b]+|(?<![\s,;\u200b])[\s,;\u200b]+$/g;

/** A heading that stands alone could be a spider's name, and one after # a comment, unless the file is a sheet. */
function headingIn(rows: readonly Row[], isSheet: boolean): Heading | undefined {
  const width = ({ cells }: Row): number => cells.filter(Boolean).length;
  return rows
    .slice(0, MAX_TITLE_ROWS + 1)
    .filter((row) => isSheet || (width(row) > 1 && !row.cells.join().includes('#')))
    .sort((one, other) => width(other) - width(one))
    .flatMap((row) => HEADINGS.map((heading) => ({ row, column: row.cells.findIndex((cell) => heading.test(cell)) })))
    .find(({ column }) => column >= 0);
}

/** One name a line with `#` comments, or a sheet's column of names. What is no name fails later, as that one spider. */
function namesIn(text: string, label: string): string[] {
  const bare = (line: string): string => (line.split('#', 1)[0] ?? '').replace(PADDING, '');
  const column = readColumn(text, label, (rows) => headingIn(rows, SHEET_FILE.test(label)));
  const crowded = column?.find(({ overflows }) => overflows);
  if (crowded)
    throw new UserError(`${label}, row ${crowded.number}: has more cells than the header; give each name a row`);
  return (column?.map((cell) => cell.text) ?? text.split(/[\r\n]+/))
    .map((line) => bare(line).replace(/^(["'])(.*)\1$/, '$2'))
    .filter((name) => name !== '');
}

/** Names from a file, or from standard input for `-`. */
export async function readNameList(file: string): Promise<string[]> {
  const label = labelOf(file);
  const names = namesIn(await readList(file, LARGEST_MB, 'names'), label);
  if (names.length === 0) throw new UserError(`${label} names no spider; list them one a line`);
  return names;
}
