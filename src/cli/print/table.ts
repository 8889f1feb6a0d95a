import textTable from 'text-table';
import { printable } from '../../text/printable.js';
import { grouped } from '../../text/wording.js';

export type Cell = string | number | null;

/** Aligned lines. A column that holds numbers is aligned right, and null is a dash. */
export function table(header: readonly string[], rows: readonly (readonly Cell[])[]): string[] {
  const align = header.map((_, column) => (rows.some((row) => typeof row[column] === 'number') ? 'r' : 'l'));
  const cells = rows.map((row) =>
    row.map((cell) => (typeof cell === 'number' ? grouped(cell) : printable(cell ?? '-'))),
  );
  return textTable([[...header], ...cells], { align }).split('\n');
}
