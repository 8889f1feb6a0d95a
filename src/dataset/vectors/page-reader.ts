import { setImmediate as letOthersRun } from 'node:timers/promises';
import { explainStorageFault } from '../../errors/storage-fault.js';
import { conditionOf, type PageFilter } from '../pages/page-filter.js';
import { HEAD_COLUMNS, type HeadRow } from '../pages/page-queries.js';
import type { PageStore } from '../pages/page-store.js';

export type PageVersion = readonly [id: number, version: string];

const PAGES_PER_CHUNK = 200;
// A digest that ends in + covers only the items that were added to the page last.
const VERSION = `p.digest || iif(p.digest GLOB '*+', p.source_file || ':' || octet_length(p.text), '')`;

/** Reads a page store beside its vectors, and keeps the faults of the one file from being blamed on the other. */
export class PageReader {
  readonly #pages: PageStore;

  constructor(pages: PageStore) {
    this.#pages = pages;
  }

  /** In chunks, between which no transaction is open and a server answers its other requests. */
  async *versions(filter: PageFilter): AsyncGenerator<PageVersion[]> {
    const { sql, values } = conditionOf(filter);
    const query = `SELECT p.id, ${VERSION} AS version FROM pages AS p NOT INDEXED
      WHERE p.id > ? AND ${sql} ORDER BY p.id LIMIT ${PAGES_PER_CHUNK}`;
    for (let after = 0; ; await letOthersRun()) {
      const rows = this.#all<{ id: number; version: string }>(query, after, ...values);
      if (rows.length === 0) return;
      after = Math.max(...rows.map(({ id }) => id));
      yield rows.map(({ id, version }) => [id, version]);
    }
  }

  /** Undefined once the page has changed or been removed. */
  page([id, version]: PageVersion): (HeadRow & { readonly text: string }) | undefined {
    const query = `SELECT ${HEAD_COLUMNS}, p.text FROM pages AS p WHERE p.id = ? AND ${VERSION} = ?`;
    return this.#all<HeadRow & { text: string }>(query, id, version)[0];
  }

  removedAmong(ids: readonly number[]): number[] {
    const query = 'SELECT value FROM json_each(?) WHERE NOT EXISTS (SELECT 1 FROM pages WHERE pages.id = value)';
    return this.#all<{ value: number }>(query, JSON.stringify(ids)).map(({ value }) => value);
  }

  #all<Row>(query: string, ...values: unknown[]): Row[] {
    try {
      return this.#pages.prepare<unknown[], Row>(query).all(...values);
    } catch (error) {
      throw explainStorageFault(error, this.#pages.name);
    }
  }
}
