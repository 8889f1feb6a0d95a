import { createHash } from 'node:crypto';
import { DAY_MS } from '../../model/units.js';
import type { PageFilter } from '../pages/page-filter.js';
import { prepareAll, type Statements } from '../statements.js';
import type { PageReader, PageVersion } from './page-reader.js';
import { inputOf, type Passage, passagesOf } from './passages.js';
import { bytesOf, type Vector } from './vector.js';
import type { VectorStore } from './vector-store.js';

export interface Backlog {
  /** Those with a passage that has no vector. */
  readonly pages: readonly PageVersion[];
  readonly passages: number;
}

const LACKS_VECTOR = 'NOT EXISTS (SELECT 1 FROM vectors AS v WHERE v.digest = s.digest AND v.model = :model)';

const STATEMENTS = {
  version: 'SELECT version FROM pages WHERE id = ?',
  ids: 'SELECT id FROM pages WHERE id > ? ORDER BY id LIMIT 5000',
  removePage: 'DELETE FROM pages WHERE id = ?',
  addPage: 'INSERT INTO pages VALUES (?, ?)',
  addPassage: 'INSERT INTO passages VALUES (?, ?, ?, ?)',
  lacking: `SELECT start, length FROM passages AS s WHERE page = :id AND ${LACKS_VECTOR} ORDER BY start`,
  addVector: `INSERT OR IGNORE INTO vectors SELECT :digest, id, :refusedAt, :vector FROM model WHERE id = :model`,
  forgetRefusals: 'DELETE FROM vectors WHERE refused_at < ?',
  // The inner query reads only the index, and not the vectors themselves.
  removeUnused: `DELETE FROM vectors WHERE rowid IN
    (SELECT rowid FROM vectors WHERE digest NOT IN (SELECT digest FROM passages))`,
};

function digestOf(input: string): string {
  return createHash('sha256').update(input).digest('base64url').slice(0, 22);
}

/** Keeps a vector store in step with its pages. A vector is found by its passage's text, so equal passages share one. */
export class PassageIndex {
  readonly #reader: PageReader;
  readonly #vectors: VectorStore;
  readonly #model: number;
  readonly #sql: Statements<typeof STATEMENTS>;

  constructor(reader: PageReader, vectors: VectorStore, model: number) {
    this.#reader = reader;
    this.#vectors = vectors;
    this.#model = model;
    this.#sql = prepareAll(vectors, STATEMENTS);
  }

  /** Cuts the new and changed pages that pass a filter into passages, and drops what no page needs any more. */
  async update(filter: PageFilter, signal?: AbortSignal): Promise<Backlog> {
    this.#sql.forgetRefusals.run(Date.now() - DAY_MS);
    const pages: PageVersion[] = [];
    let [passages, changes] = [0, 0];
    for await (const chunk of this.#reader.versions(filter)) {
      signal?.throwIfAborted();
      const stale = chunk.filter(([id, version]) => this.#sql.version.pluck().get(id) !== version);
      if (stale.length > 0) this.#vectors.transaction(() => this.#cut(stale)).immediate();
      changes += stale.length;
      for (const page of chunk) {
        const { length } = this.#lacking(page);
        if (length > 0) pages.push(page);
        passages += length;
      }
    }
    // Last, so that a passage which has moved to another page keeps its vector.
    if (changes + this.#dropRemovedPages() > 0 && this.#sql.removeUnused.run().changes > 0) {
      this.#vectors.pragma('incremental_vacuum');
    }
    return { pages, passages };
  }

  /** The texts to embed. Each batch is to be stored before the next is taken, or a repeated passage may come twice. */
  *batches({ pages }: Backlog, size: number): Generator<string[]> {
    const batch = new Set<string>();
    const isStored = this.#vectors.prepare('SELECT 1 FROM vectors WHERE digest = ? AND model = ?');
    for (const version of pages) {
      const page = this.#reader.page(version);
      if (!page) continue;
      for (const input of this.#lacking(version).map((passage) => inputOf(page, passage))) {
        if (!isStored.get(digestOf(input), this.#model)) batch.add(input);
        if (batch.size < size) continue;
        yield [...batch];
        batch.clear();
      }
    }
    if (batch.size > 0) yield [...batch];
  }

  /** Null is for a passage that the endpoint refused, which is offered again a day later. */
  store(inputs: readonly string[], vectors: readonly (Vector | null)[]): void {
    const rows = inputs.map((input, at) => {
      const vector = vectors[at];
      const answer = vector ? { vector: bytesOf(vector), refusedAt: null } : { vector: null, refusedAt: Date.now() };
      return { ...answer, digest: digestOf(input), model: this.#model };
    });
    this.#vectors.transaction(() => rows.map((row) => this.#sql.addVector.run(row))).immediate();
  }

  #lacking([id]: PageVersion): Passage[] {
    return this.#sql.lacking.all({ id, model: this.#model }) as Passage[];
  }

  #cut(versions: readonly PageVersion[]): void {
    for (const [id, version] of versions) {
      const page = this.#reader.page([id, version]);
      if (!page) continue;
      this.#sql.removePage.run(id);
      this.#sql.addPage.run(id, version);
      for (const passage of passagesOf(page)) {
        const input = inputOf(page, passage);
        if (input !== '') this.#sql.addPassage.run(id, passage.start, passage.length, digestOf(input));
      }
    }
  }

  #dropRemovedPages(): number {
    const idsAfter = (id: unknown): number[] => this.#sql.ids.pluck().all(id) as number[];
    const removed: number[] = [];
    for (let ids = idsAfter(0); ids.length > 0; ids = idsAfter(ids.at(-1))) {
      removed.push(...this.#reader.removedAmong(ids));
    }
    this.#vectors.transaction(() => removed.map((id) => this.#sql.removePage.run(id))).immediate();
    return removed.length;
  }
}
