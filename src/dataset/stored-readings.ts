import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Dataset } from './open-dataset.js';
import { prepareAll, type Statements, writeUncommitted } from './statements.js';

/** Links repeat one another closely, so the fastest level and a small window lose little. */
const DEFLATE = { level: 1, windowBits: 13, memLevel: 6, chunkSize: 2048 };

export interface Validators {
  readonly etag: string | null;
  readonly lastModified: string | null;
}

/** `recipe` stands for all that decided the reading, other than the page itself. */
export interface ReadingKey {
  readonly identity: string;
  readonly recipe: string;
}

const STATEMENTS = {
  validators: 'SELECT etag, last_modified AS lastModified FROM readings WHERE identity = ? AND recipe = ?',
  content: 'SELECT content FROM readings WHERE identity = ? AND recipe = ?',
  put: 'REPLACE INTO readings (identity, recipe, etag, last_modified, content) VALUES (?, ?, ?, ?, ?)',
  remove: 'DELETE FROM readings WHERE identity = ?',
};

/** What was read from each page that sent a validator. Writes join the checkpoint's transaction. */
export class StoredReadings<Reading> {
  readonly #sql: Statements<typeof STATEMENTS>;
  /** Spares a first crawl, and a site without validators, two look-ups a page. */
  readonly #beganEmpty: boolean;

  constructor(dataset: Dataset) {
    this.#sql = prepareAll(dataset, STATEMENTS);
    this.#beganEmpty = dataset.prepare('SELECT 1 FROM readings').get() === undefined;
  }

  validatorsOf({ identity, recipe }: ReadingKey): Validators | undefined {
    return this.#beganEmpty ? undefined : (this.#sql.validators.get(identity, recipe) as Validators | undefined);
  }

  get({ identity, recipe }: ReadingKey): Reading | undefined {
    const row = this.#sql.content.get(identity, recipe) as { content: Buffer } | undefined;
    return row && JSON.parse(inflateRawSync(row.content).toString());
  }

  put({ identity, recipe }: ReadingKey, { etag, lastModified }: Validators, reading: Reading): void {
    writeUncommitted(
      this.#sql.put,
      identity,
      recipe,
      etag,
      lastModified,
      deflateRawSync(JSON.stringify(reading), DEFLATE),
    );
  }

  remove(identity: string): void {
    if (!this.#beganEmpty) writeUncommitted(this.#sql.remove, identity);
  }
}

/** Keeps the readings of the pages that a published crawl read, or might have but for a passing fault. */
export function dropUnusedReadings(dataset: Dataset, crawl: number): void {
  const sql = `DELETE FROM readings WHERE NOT EXISTS (SELECT 1 FROM pages WHERE crawl = ? AND identity = readings.identity
    AND result NOT IN ('skipped', 'redirected') AND coalesce(status, 0) NOT IN (404, 410))`;
  dataset.prepare(sql).run(crawl);
}
