import { execFileSync } from 'node:child_process';
import { testWith } from './programs.js';

export const testWithDuckdb = testWith('duckdb');

/** The rows of a query. DuckDB is told to fetch no extension: those for Parquet and JSON are built in. */
export function duckdb(sql: string) {
  const offline =
    "SET autoinstall_known_extensions = false; SET autoload_known_extensions = false; SET TimeZone = 'UTC';";
  const options = { encoding: 'utf8', maxBuffer: 2 ** 28 } as const;
  return JSON.parse(
    execFileSync('duckdb', ['-init', '/dev/null', '-json', '-c', offline + sql], options).trim() || '[]',
  );
}

export const columnTypes = (file: string) =>
  Object.fromEntries(
    duckdb(`SELECT column_name, column_type FROM (DESCRIBE FROM read_parquet('${file}'))`).map((row) => [
      row.column_name,
      row.column_type,
    ]),
  );

/** A Parquet file's rows, each as the text of a JSON object. */
export const parquetLines = (file: string): string[] =>
  duckdb(`SELECT to_json(t)::VARCHAR AS line FROM '${file}' t`).map(({ line }) => line);
