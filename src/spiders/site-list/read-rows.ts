import { CsvError, parse } from 'csv-parse/sync';
import { UserError } from '../../model/user-error.js';

const SEPARATORS = [',', ';', '\t', '|'];
const SAMPLE_ROWS = 200;
const SEPARATOR_HINT = /^"?sep=(.)"?(?:\r\n|\r|\n)/i;

export interface Row {
  /** As a spreadsheet numbers it. */
  readonly number: number;
  readonly cells: readonly string[];
}

function rowsOf(text: string, delimiter: string, to?: number): Row[] {
  const records: string[][] = parse(text, {
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    ltrim: true,
    // A sample is read with separators that may be wrong.
    ...(to !== undefined && { to, skip_records_with_error: true }),
  });
  return records
    .map((cells, index) => ({ number: index + 1, cells: cells.map((cell) => cell.trim()) }))
    .filter(({ cells }) => cells.some(Boolean) && !cells[0]?.match(/^#(?!$)/));
}

/** The rows that hold anything, split by the separator whose rows `score` likes best. */
export function readRows(whole: string, label: string, score: (rows: readonly Row[]) => number): Row[] {
  const [hint = '', hinted] = SEPARATOR_HINT.exec(whole) ?? [];
  const text = whole.slice(hint.length);
  try {
    const scores = SEPARATORS.map((separator) => score(rowsOf(text, separator, SAMPLE_ROWS)));
    return rowsOf(text, hinted ?? SEPARATORS[scores.indexOf(Math.max(...scores))] ?? ',');
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new UserError(
      `${label}, row ${Number(error.records) + 1}: a quote is not closed; close it, or write it twice`,
    );
  }
}
