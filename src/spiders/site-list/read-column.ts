// One column of a spreadsheet, for lists that are otherwise kept as plain lines.
import { eachRow, type Row, SEPARATORS, sampleRows } from './read-rows.js';

export interface Cell {
  /** Its row, as a spreadsheet numbers it. */
  readonly number: number;
  readonly text: string;
  /** The row has more cells than the header, so a separator may have cut this one. */
  readonly overflows: boolean;
}

export interface Heading {
  readonly row: Row;
  readonly column: number;
}

export const SHEET_FILE: RegExp = /\.[ct]sv$/i;

/** The cells below the heading that `find` sees in the first rows, under any separator. Null when it sees none. */
export function readColumn(
  text: string,
  label: string,
  find: (sample: readonly Row[], separator: string) => Heading | undefined,
): Cell[] | null {
  const [found] = SEPARATORS.flatMap((separator) => {
    const heading = find(sampleRows(text, separator), separator);
    return heading ? { ...heading, separator } : [];
  }).sort((one, other) => other.row.cells.length - one.row.cells.length);
  if (!found) return null;
  const { row: header, column, separator } = found;
  const cells: Cell[] = [];
  eachRow(text, label, separator, ({ number, cells: all }) => {
    if (number <= header.number || all[column] === header.cells[column]) return;
    cells.push({ number, text: all[column] ?? '', overflows: all.slice(header.cells.length).some(Boolean) });
  });
  return cells;
}
