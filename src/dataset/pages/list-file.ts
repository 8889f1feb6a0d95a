// The lists of one run, handed from the supervisor to its crawlers on disk so that neither holds them in memory.
import type Database from 'better-sqlite3';
import type { Statement } from 'better-sqlite3';
import { openSqlite } from '../../machine/sqlite-driver.js';
import type { ListEntry } from '../../model/page-lists.js';

const SCHEMA = `
  PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -2000;
  CREATE TABLE entries (id INTEGER PRIMARY KEY, job TEXT NOT NULL, identity TEXT NOT NULL, entry TEXT NOT NULL);
  CREATE UNIQUE INDEX entries_by_identity ON entries (job, identity);
  CREATE INDEX entries_by_job ON entries (job);
  BEGIN`;

export class ListWriter {
  /** How many entries each job has. */
  readonly sizes: Map<string, number> = new Map();
  readonly #database: Database.Database;
  readonly #insert: Statement;

  constructor(file: string) {
    this.#database = openSqlite(file).exec(SCHEMA);
    this.#insert = this.#database.prepare('INSERT OR IGNORE INTO entries (job, identity, entry) VALUES (?, ?, ?)');
  }

  /** False for a page that the job already has. */
  add(job: string, identity: string, entry: ListEntry): boolean {
    if (this.#insert.run(job, identity, JSON.stringify(entry)).changes === 0) return false;
    this.sizes.set(job, (this.sizes.get(job) ?? 0) + 1);
    return true;
  }

  close(): void {
    if (this.#database.inTransaction) this.#database.exec('COMMIT');
    this.#database.close();
  }
}

/** A job's entries in the order of the list. */
export function* listChunks(file: string, job: string, size: number): Generator<ListEntry[]> {
  const database = openSqlite(file, { readonly: true, fileMustExist: true });
  try {
    database.pragma('cache_size = -500');
    const next = database.prepare<[string, number, number], { id: number; entry: string }>(
      'SELECT id, entry FROM entries WHERE job = ? AND id > ? ORDER BY id LIMIT ?',
    );
    for (let rows = next.all(job, 0, size); rows.length > 0; rows = next.all(job, rows.at(-1)?.id ?? 0, size)) {
      yield rows.map(({ entry }) => JSON.parse(entry));
    }
  } finally {
    database.close();
  }
}

export function listSize(file: string, job: string): number {
  const database = openSqlite(file, { readonly: true, fileMustExist: true });
  try {
    return database.prepare<[string], number>('SELECT count(*) FROM entries WHERE job = ?').pluck().get(job) ?? 0;
  } finally {
    database.close();
  }
}
