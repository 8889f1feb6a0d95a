import type { Dataset } from '../open-dataset.js';
import { prepareAll, type Statements } from '../statements.js';
import { FINGERPRINT, type Fingerprint } from './fingerprint.js';
import type { VersionChange } from './records.js';

export interface Version extends Fingerprint {
  readonly identity: string;
  readonly change: VersionChange;
  readonly recipe: string;
  readonly items: number;
}

export const VERSION_ROW = `SELECT identity, change, recipe, items, ${FINGERPRINT} FROM versions JOIN pages USING (crawl, identity)`;

const THIS_PAGE = 'crawl = :crawl AND identity = :identity';
const STATEMENTS = {
  version: `${VERSION_ROW} WHERE ${THIS_PAGE} AND digest IS NOT NULL`,
  mark: `INSERT INTO versions (crawl, identity, change, owner) VALUES (:crawl, :identity, :change, :owner)
    ON CONFLICT DO UPDATE SET change = :change, owner = :owner`,
  dropItems: `DELETE FROM items WHERE crawl = :crawl AND page = (SELECT id FROM pages WHERE ${THIS_PAGE})`,
  explain: `UPDATE pages SET items = 0, reason = :reason WHERE ${THIS_PAGE}`,
  excuse: `UPDATE pages SET result = 'skipped', reason = 'it is gone: ' || reason
    WHERE ${THIS_PAGE} AND source = 'revisit' AND result = 'failed'`,
};

/** The versions of a finished crawl, while they are being sorted out. Use it in a transaction. */
export class CrawlVersions {
  readonly dataset: Dataset;
  readonly crawl: number;
  /** Items that were taken out, and failed pages that turned out to be no failure. */
  droppedItems = 0;
  excusedFailures = 0;
  readonly #sql: Statements<typeof STATEMENTS>;

  constructor(dataset: Dataset, crawl: number) {
    this.dataset = dataset;
    this.crawl = crawl;
    this.#sql = prepareAll(dataset, STATEMENTS);
  }

  /** Undefined unless the crawl extracted something from the page. */
  at(identity: string): Version | undefined {
    return this.#sql.version.get({ crawl: this.crawl, identity }) as Version | undefined;
  }

  /** `owner` is the page whose record this one belongs to, where that is another. */
  mark(identity: string, change: VersionChange, owner: string | null = null): void {
    this.#sql.mark.run({ crawl: this.crawl, identity, change, owner });
  }

  dropItems(identity: string, reason: string): void {
    this.droppedItems += this.#sql.dropItems.run({ crawl: this.crawl, identity }).changes;
    this.#sql.explain.run({ crawl: this.crawl, identity, reason });
  }

  /** A page that was read again and found gone has told us what we asked. */
  excuse(identity: string): void {
    this.excusedFailures += this.#sql.excuse.run({ crawl: this.crawl, identity }).changes;
  }
}
