// A record is what has been published of one page. A version is what one crawl saw of it, and counts once that is published.

import { VERSION } from '../../model/version.js';
import { LAST_PUBLISHED } from '../crawls.js';
import { IS_MISSING } from '../lost-pages.js';
import type { Dataset } from '../open-dataset.js';
import { HARVESTED_REASON, type NewPage } from '../page.js';
import { prepareAll, type Statements, writeUncommitted } from '../statements.js';
import type { Validators } from '../stored-readings.js';
import { FINGERPRINT, FINGERPRINT_COLUMNS, type Fingerprint } from './fingerprint.js';

/** `copy` has another page's item. `missing` may be gone, and `absent` was known to be. */
export type VersionChange = 'new' | 'changed' | 'unchanged' | 'copy' | 'gone' | 'missing' | 'absent';

/** What a definition says of how its pages are told apart. */
export interface RecordSettings {
  readonly incremental: boolean;
  /** Without it, only a redirect makes one page of two addresses. */
  readonly cleansUrls: boolean;
}

/** All times are in milliseconds. */
export interface RecordTimes {
  /** The item's own date, or else when it was first read. */
  readonly bornAt: number;
  readonly checkedAt: number;
  /** The newest date that a sitemap or feed had given for it when it was last read. */
  readonly listedAt: number | null;
  /** In a row: reads for a newer date that found no change, and reads that failed. */
  readonly idleReads: number;
  readonly failedReads: number;
  readonly missingSince: number | null;
  readonly goneAt: number | null;
}

export interface PageRecord extends Fingerprint, RecordTimes, Validators {
  readonly id: number;
  readonly identity: string;
  readonly url: string;
  /** Both are null for a page that the first release published. */
  readonly visit: string | null;
  readonly recipe: string | null;
  readonly depth: number;
}

/** What the crawl in hand has to say of a record. */
export interface Sightings {
  readonly listedNow: number | null;
  readonly isLinked: number;
  readonly isInHeldCrawl: number;
}

export interface UnreadRecord extends RecordTimes, Sightings, Pick<PageRecord, 'id' | 'datedAt'> {
  /** The last published crawl had a link to it, and this one has none. */
  readonly isDropped: number;
}

export interface NewVersion extends Validators {
  readonly identity: string;
  readonly url: string;
  readonly change: VersionChange;
  readonly canonical: string | null;
  readonly recipe: string;
}

const TIMES = `born_at AS bornAt, checked_at AS checkedAt, records.listed_at AS listedAt, idle_reads AS idleReads,
  failed_reads AS failedReads, missing_since AS missingSince, gone_at AS goneAt`;
export const RECORD = `SELECT id, identity, url, visit, recipe, depth, etag, last_modified AS lastModified,
  ${FINGERPRINT}, ${TIMES} FROM records`;
export const LISTED_DATES = `SELECT record, max(listed_at) AS at FROM pages JOIN harvested USING (identity)
  WHERE +crawl = :crawl AND listed_at IS NOT NULL GROUP BY record`;
/** A title that more pages have says nothing of which one was renamed. */
export const MOST_LOOKALIKES = 2;

const STATEMENTS = {
  byIdentity: `${RECORD} WHERE identity = ?`,
  byId: `${RECORD} WHERE id = ?`,
  byTitle: `SELECT id FROM records WHERE title = ? LIMIT ${MOST_LOOKALIKES + 1}`,
  byText: `SELECT id FROM records WHERE text = ? LIMIT ${MOST_LOOKALIKES + 1}`,
  putVersion: `REPLACE INTO versions (crawl, identity, url, change, canonical, recipe, etag, last_modified, ${FINGERPRINT_COLUMNS})
    VALUES (:crawl, :identity, :url, :change, :canonical, :recipe, :etag, :lastModified, :digest, :title, :text, :rest, :sketch, :datedAt)`,
  putUnchanged: `REPLACE INTO versions (crawl, identity, change) VALUES (?, ?, 'unchanged')`,
  requeue: `UPDATE pages SET result = 'queued', reason = NULL, source = 'revisit', redirected_from = NULL, redirects = 0
    WHERE crawl = ? AND identity = ? AND reason = ? AND items = 0`,
  queue: `INSERT OR IGNORE INTO pages (crawl, identity, url, host, kind, source, visit, depth, result)
    VALUES (:crawl, :identity, :url, :host, 'page', 'revisit', :visit, :depth, 'queued')`,
};

/** Stands for all that decided a page's items, other than the page. */
export function recipeOf(definitionHash: string): string {
  return `${VERSION} ${definitionHash.slice(0, 12)}`;
}

/** The records as one crawl sees them. Writes join the checkpoint's transaction. */
export class Records {
  readonly #dataset: Dataset;
  readonly #crawl: number;
  readonly #sql: Statements<typeof STATEMENTS>;

  constructor(dataset: Dataset, crawl: number) {
    this.#dataset = dataset;
    this.#crawl = crawl;
    this.#sql = prepareAll(dataset, STATEMENTS);
  }

  at(identity: string): PageRecord | undefined {
    return this.#sql.byIdentity.get(identity) as PageRecord | undefined;
  }

  get(id: number): PageRecord {
    return this.#sql.byId.get(id) as PageRecord;
  }

  /** The ids of the records that a new page may be under a new address. */
  lookalikesOf({ title, text }: Pick<Fingerprint, 'title' | 'text'>): number[] {
    const found = [this.#sql.byText.pluck().all(text), this.#sql.byTitle.pluck().all(title)] as number[][];
    return [...new Set(found.filter(({ length }) => length <= MOST_LOOKALIKES).flat())];
  }

  /** Nothing may be written until the last has been taken. */
  unread(): Iterable<UnreadRecord> {
    const sql = `WITH listed AS MATERIALIZED (${LISTED_DATES})
      SELECT records.id, dated_at AS datedAt, ${TIMES}, listed.at AS listedNow, pages.id IS NOT NULL AS isLinked,
        EXISTS (SELECT 1 FROM pages AS held WHERE held.crawl = (SELECT max(id) FROM crawls WHERE state = 'held')
          AND held.identity = records.identity AND held.items > 0) AS isInHeldCrawl,
        pages.id IS NULL AND EXISTS (SELECT 1 FROM pages AS old WHERE old.crawl = ${LAST_PUBLISHED}
          AND old.identity = records.identity AND old.referrer IS NOT NULL) AS isDropped
      FROM records JOIN harvested USING (identity) LEFT JOIN listed ON listed.record = records.id
      LEFT JOIN pages ON pages.crawl = :crawl AND pages.identity = records.identity
      WHERE pages.id IS NULL OR pages.reason = :skipped`;
    return this.#dataset.prepare<object, UnreadRecord>(sql).iterate({ crawl: this.#crawl, skipped: HARVESTED_REASON });
  }

  /** If several pages are missing and none has answered: a page whose answer will tell whether the site is at fault. */
  controlPages(): number[] {
    const sql = `SELECT id FROM records WHERE gone_at IS NULL AND NOT EXISTS (SELECT 1 FROM versions WHERE crawl = :crawl)
      AND (SELECT count(*) FROM pages WHERE +crawl = :crawl AND source = 'revisit' AND ${IS_MISSING}) > 1
      AND NOT EXISTS (SELECT 1 FROM pages WHERE crawl = :crawl AND identity = records.identity AND reason IS NOT :skipped)
      ORDER BY id DESC LIMIT 1`;
    return this.#dataset.prepare<object, number>(sql).pluck().all({ crawl: this.#crawl, skipped: HARVESTED_REASON });
  }

  newVersions(): Iterable<Pick<Fingerprint, 'title' | 'text'>> {
    const sql = `SELECT title, text FROM versions WHERE crawl = ? AND change = 'new'`;
    return this.#dataset.prepare<[number], Fingerprint>(sql).iterate(this.#crawl);
  }

  putVersion(version: NewVersion, fingerprint: Fingerprint): void {
    writeUncommitted(this.#sql.putVersion, { crawl: this.#crawl, ...version, ...fingerprint });
  }

  putUnchanged(identity: string): void {
    writeUncommitted(this.#sql.putUnchanged, this.#crawl, identity);
  }

  /** For a page that the crawl has passed over. It keeps the visit that its link gave it. */
  requeue(identity: string): boolean {
    return writeUncommitted(this.#sql.requeue, this.#crawl, identity, HARVESTED_REASON) > 0;
  }

  queue(page: Pick<NewPage, 'identity' | 'url' | 'host' | 'visit' | 'depth'>): boolean {
    return writeUncommitted(this.#sql.queue, { crawl: this.#crawl, ...page }) > 0;
  }
}
