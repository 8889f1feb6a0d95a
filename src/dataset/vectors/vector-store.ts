import type Database from 'better-sqlite3';
import { explainStorageFault } from '../../errors/storage-fault.js';
import { openSqliteFileOrCopy, SMALL_FOOTPRINT, type SqliteFormat } from '../../machine/sqlite-file.js';
import { bytesOf, similarity, type Vector, vectorIn } from './vector.js';

/** The vectors of a project's pages. It holds no text, and all of it can be made again. */
export type VectorStore = Database.Database;

export interface Model {
  readonly name: string;
  /** Its vector for a fixed text. llama.cpp answers to any name, so the name alone cannot tell models apart. */
  readonly sample: Vector;
}

/** Released entries never change. */
const MIGRATIONS = [
  `
  CREATE TABLE model (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, sample BLOB NOT NULL);
  -- The pages of pages.db that have been cut into passages, by their id there.
  CREATE TABLE pages (id INTEGER PRIMARY KEY, version TEXT NOT NULL);
  CREATE TABLE passages (
    page INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
    start INTEGER NOT NULL,
    length INTEGER NOT NULL,
    digest TEXT NOT NULL,                -- of what the model is given
    PRIMARY KEY (page, start)
  ) WITHOUT ROWID;
  CREATE TABLE vectors (
    digest TEXT NOT NULL,
    model INTEGER NOT NULL REFERENCES model ON DELETE CASCADE,
    refused_at INTEGER,
    vector BLOB,                         -- 32-bit floats; null if the endpoint refused the passage
    UNIQUE (digest, model)
  );
  CREATE INDEX refusals ON vectors (refused_at) WHERE refused_at IS NOT NULL;
  `,
];

const FORMAT: SqliteFormat = {
  mark: 'pcvc',
  migrations: MIGRATIONS,
  pragmas: ['synchronous = NORMAL', ...SMALL_FOOTPRINT],
  shrinks: true,
  lockWaitMs: 60_000,
};

/** One model's answers differ a little with the hardware and the batch. Two models' have next to nothing in common. */
const MOST_DRIFT = 0.05;

/** Where the file cannot be written, `work` gets a private copy. */
export async function withVectorStore<Result>(
  file: string,
  work: (vectors: VectorStore) => Promise<Result>,
): Promise<Result> {
  const vectors = openSqliteFileOrCopy(file, FORMAT);
  try {
    vectors.pragma('foreign_keys = ON');
    return await work(vectors);
  } catch (error) {
    throw explainStorageFault(error, file);
  } finally {
    vectors.close();
  }
}

/** Null if the store has another model's vectors, or none. */
export function modelId(vectors: VectorStore, { name, sample }: Model): number | null {
  const row = vectors
    .prepare<[string], { id: number; sample: Buffer }>('SELECT id, sample FROM model WHERE name = ?')
    .get(name);
  if (row?.sample.byteLength !== sample.byteLength) return null;
  const difference = vectorIn(row.sample).map((number, at) => number - (sample[at] as number));
  return similarity(difference, difference) <= MOST_DRIFT ? row.id : null;
}

/** Drops any other model's vectors. */
export function adoptModel(vectors: VectorStore, model: Model): { id: number; replacedAnother: boolean } {
  const adopt = vectors.transaction(() => {
    const known = modelId(vectors, model);
    if (known !== null) return { id: known, replacedAnother: false };
    const { changes } = vectors.prepare('DELETE FROM model').run();
    const added = vectors.prepare('INSERT INTO model VALUES (NULL, ?, ?)').run(model.name, bytesOf(model.sample));
    return { id: Number(added.lastInsertRowid), replacedAnother: changes > 0 };
  });
  return adopt.immediate();
}
