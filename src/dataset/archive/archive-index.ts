// Where each page's latest answer is. All of it comes from the WARC files, so it can always be made again.
import { join } from 'node:path';
import type Database from 'better-sqlite3';
import { openSqliteFile, SMALL_FOOTPRINT, type SqliteFormat } from '../../machine/sqlite-file.js';
import { prepareAll, type Statements } from '../statements.js';
import { httpMessageIn, type WarcRecord } from './warc-record.js';

/** Our own field of a record, with the JSON of an ArchivedRequest. */
export const REQUEST_FIELD = 'Parallel-Crawl-Request';

export interface ArchivedRequest {
  /** What a replay looks it up by: the address that was asked for, and any other that a browser ended up on. */
  readonly keys: readonly string[];
  readonly kind: 'page' | 'file';
  /** Its address had a user name or a password. */
  readonly hadLogin?: boolean | undefined;
  /** What tells the forms that are sent to one address apart. */
  readonly mark?: string | undefined;
  /** What a browser found by clicking through a listing, of which the body is only the last page. */
  readonly listing?:
    | { readonly urls: readonly string[]; readonly links: number; readonly warning?: string | undefined }
    | undefined;
}

/** The latest answer for one key. */
export interface Capture {
  readonly key: string;
  readonly url: string;
  readonly at: number;
  readonly status: number;
  /** Both are JSON. The headers are null if only a 304 is left. */
  readonly headers: string | null;
  readonly request: string;
  /** Null for an empty body. */
  readonly digest: string | null;
}

export interface Place {
  readonly file: string;
  readonly position: number;
  readonly length: number;
}

/** The one record that holds a body. */
export interface StoredBody extends Place {
  readonly id: string;
  readonly url: string;
  readonly date: string;
}

const FORMAT: SqliteFormat = {
  mark: 'pcar',
  migrations: [
    `CREATE TABLE files (name TEXT PRIMARY KEY, bytes INTEGER NOT NULL) WITHOUT ROWID;
    CREATE TABLE bodies (digest TEXT PRIMARY KEY, file TEXT NOT NULL, position INTEGER NOT NULL, length INTEGER NOT NULL,
      id TEXT NOT NULL, url TEXT NOT NULL, date TEXT NOT NULL) WITHOUT ROWID;
    CREATE TABLE captures (key TEXT NOT NULL UNIQUE, url TEXT NOT NULL, at INTEGER NOT NULL, status INTEGER NOT NULL,
      headers TEXT, request TEXT NOT NULL, digest TEXT);`,
  ],
  pragmas: ['synchronous = NORMAL', ...SMALL_FOOTPRINT],
  lockWaitMs: 5000,
};

const STATEMENTS = {
  files: 'SELECT name, bytes FROM files',
  putFile: 'REPLACE INTO files VALUES (?, ?)',
  body: 'SELECT * FROM bodies WHERE digest = ?',
  putBody: 'REPLACE INTO bodies VALUES (:digest, :file, :position, :length, :id, :url, :date)',
  capture: 'SELECT * FROM captures WHERE key = ?',
  captures: 'SELECT * FROM captures WHERE key > ? ORDER BY key LIMIT ?',
  latest: 'SELECT * FROM captures ORDER BY at DESC LIMIT ?',
  putCapture: `INSERT INTO captures VALUES (:key, :url, :at, :status, :headers, :request, :digest) ON CONFLICT DO UPDATE
    SET url = :url, at = :at, status = :status, headers = coalesce(:headers, headers), request = :request, digest = :digest
    WHERE :at >= at`,
  oldest: 'SELECT min(at) FROM captures',
  expire: 'DELETE FROM captures WHERE at < ?',
  needed: 'SELECT file, position, length FROM bodies WHERE file <= ? AND digest IN (SELECT digest FROM captures)',
  dropBodies: 'DELETE FROM bodies WHERE file <= ?',
  dropFiles: 'DELETE FROM files WHERE name <= ?',
};

export class ArchiveIndex {
  readonly #database: Database.Database;
  readonly #sql: Statements<typeof STATEMENTS>;

  constructor(folder: string) {
    this.#database = openSqliteFile(join(folder, 'index.db'), FORMAT);
    this.#sql = prepareAll(this.#database, STATEMENTS);
  }

  /** By name, how many bytes of each file it covers. */
  files(): Map<string, number> {
    return new Map(this.#sql.files.raw().all() as [string, number][]);
  }

  add({ fields, block }: WarcRecord, place: Place): void {
    const { 'WARC-Target-URI': url, 'WARC-Date': date = '', 'WARC-Record-ID': id, [REQUEST_FIELD]: request } = fields;
    this.#database.transaction((): void => {
      this.#sql.putFile.run(place.file, place.position + place.length);
      if (request === undefined) return;
      const { status, headers, body } = httpMessageIn(block);
      const isRevisit = fields['WARC-Type'] === 'revisit';
      const digest = isRevisit || body.length > 0 ? fields['WARC-Payload-Digest'] : null;
      if (body.length > 0) this.#sql.putBody.run({ ...place, digest, id, url, date });
      const head = status === 304 ? { status: 200, headers: null } : { status, headers: JSON.stringify(headers) };
      for (const key of (JSON.parse(request) as ArchivedRequest).keys)
        this.#sql.putCapture.run({ key, url, at: Date.parse(date), ...head, request, digest });
    })();
  }

  body(digest: string | null): StoredBody | undefined {
    return this.#sql.body.get(digest) as StoredBody | undefined;
  }

  capture(key: string): Capture | undefined {
    return this.#sql.capture.get(key) as Capture | undefined;
  }

  capturesAfter(key: string, limit: number): Capture[] {
    return this.#sql.captures.all(key, limit) as Capture[];
  }

  latestCaptures(limit: number): Capture[] {
    return this.#sql.latest.all(limit) as Capture[];
  }

  oldestCaptureAt(): number | null {
    return this.#sql.oldest.pluck().get() as number | null;
  }

  /** Forgets the captures from before `time`, and returns the bodies that the others need of the files up to `name`. */
  expire(time: number, name: string): Place[] {
    this.#sql.expire.run(time);
    return this.#sql.needed.all(name) as Place[];
  }

  dropFilesUpTo(name: string): void {
    this.#database.transaction((): void => {
      this.#sql.dropBodies.run(name);
      this.#sql.dropFiles.run(name);
    })();
  }

  clear(): void {
    this.#database.exec('BEGIN; DELETE FROM files; DELETE FROM bodies; DELETE FROM captures; COMMIT');
  }

  close(): void {
    this.#database.close();
  }
}
