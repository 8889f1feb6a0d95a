import { createRequire } from 'node:module';
import type Database from 'better-sqlite3';

/**
 * Version 12, compiled for Node 24.19 or later, aborts the process when a statement is garbage collected
 * (nodejs/node#65446). Version 13 does not, but it crashes on Node 20.
 */
export const SQLITE_DRIVER: string =
  Number.parseInt(process.versions.node, 10) >= 24 ? 'better-sqlite3-13' : 'better-sqlite3';

let Driver: typeof Database | undefined;

/** The one way to connect, since two copies of SQLite in a process would release each other's file locks. */
export function openSqlite(source: string | Buffer, options?: Database.Options): Database.Database {
  Driver ??= createRequire(`${import.meta.dirname}/`)(SQLITE_DRIVER) as typeof Database;
  return new Driver(source, options);
}
