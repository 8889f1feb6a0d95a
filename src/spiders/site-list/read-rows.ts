import { CsvError, type Options, parse } from 'csv-parse/sync';
import { UserError } from '../../errors/user-error.js';

export const SEPARATORS: readonly string[] = [',', ';', '\t', '|'];
const SAMPLE_ROWS = 200;
const SAMPLE_CHARACTERS = 2 ** 20;
const SEPARATOR_HINT = /^"?sep=(.)"?(?:\r\n|\r|\n)/i;

export interface Row {
  /** As a spreadsheet numbers it. */
  readonly number: number;
  readonly cells: readonly string[];
}

function visitRows(text: string, delimiter: string, visit: (row: Row) => void, options: Options = {}): void {
  let number = 0;
  parse(text.replace(SEPARATOR_HINT, ''), {
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    ltrim: true,
    on_record(record: string[]): null {
      number += 1;
      const cells = record.map((cell) => cell.trim());
      if (cells.some(Boolean) && !cells[0]?.match(/^#(?!$)/)) visit({ number, cells });
      return null;
    },
    ...options,
  });
}

/** The first rows, under a separator that may be the wrong one. */
export function sampleRows(text: string, separator: string): Row[] {
  const rows: Row[] = [];
  const options = { to: SAMPLE_ROWS, skip_records_with_error: true };
  visitRows(text.slice(0, SAMPLE_CHARACTERS), separator, (row) => rows.push(row), options);
  return rows;
}

/** Visits the rows that hold anything. */
export function eachRow(text: string, label: string, separator: string, visit: (row: Row) => void): void {
  try {
    visitRows(text, separator, visit);
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new UserError(
      `${label}, row ${Number(error.records) + 1}: a quote is not closed; close it, or write it twice`,
    );
  }
}

/** The rows that hold anything, split by the separator whose rows `score` likes best. */
export function readRows(text: string, label: string, score: (rows: readonly Row[]) => number): Row[] {
  const scores = SEPARATORS.map((separator) => score(sampleRows(text, separator)));
  const separator = SEPARATOR_HINT.exec(text)?.[1] ?? SEPARATORS[scores.indexOf(Math.max(...scores))] ?? ',';
  const rows: Row[] = [];
  eachRow(text, label, separator, (row) => rows.push(row));
  return rows;
}
