import type { Dataset } from './open-dataset.js';
import { HARVESTED_REASON, type NewPage, type PageOutcome, type QueuedPage, TRAP_REASON } from './page.js';
import { prepareAll, type Statements, writeUncommitted } from './statements.js';

const QUEUED_PAGE = `SELECT id, identity, url, host, kind, source, visit, depth, referrer, status, items, redirects,
  redirected_from AS redirectedFrom, (SELECT url FROM pages AS r WHERE r.id = p.referrer) AS referrerUrl,
  coalesce((SELECT url FROM pages AS r WHERE r.id = p.redirected_from), url) AS askedUrl FROM pages AS p`;

const STATEMENTS = {
  add: `INSERT OR IGNORE INTO pages
    (crawl, identity, url, host, kind, source, visit, depth, referrer, redirected_from, redirects, result, reason)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
  reopen: `UPDATE pages SET result = 'queued', url = ?, kind = ?, source = ?, visit = ?, depth = ?, redirected_from = ?,
    redirects = ? WHERE crawl = ? AND identity = ? AND (result = 'redirected' OR reason = ?)`,
  ignore: 'INSERT OR IGNORE INTO ignored_links (crawl, identity, referrer, reason) VALUES (?, ?, ?, ?)',
  queued: `${QUEUED_PAGE} WHERE crawl = ? AND host = ? AND kind = ? AND result = 'queued' AND id > ?
    ORDER BY id LIMIT ?`,
  find: `${QUEUED_PAGE} WHERE crawl = ? AND identity = ?`,
  record: `UPDATE pages SET result = ?, reason = ?, status = coalesce(?, status), attempts = attempts + ?,
    fetched_at = ?, milliseconds = ?, bytes = ?, items = items + ? WHERE id = ?`,
  recordType: 'UPDATE pages SET page_type = ?, reason = coalesce(reason, ?) WHERE id = ?',
  recordLinks: 'UPDATE pages SET links = ?, item_links = ? WHERE id = ?',
  recordSigns:
    'REPLACE INTO signs (identity, crawl, signature, name, title, least, said, target) VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
  recordRetry: 'INSERT INTO retries (crawl, page, at, reason) VALUES (?, ?, ?, ?)',
  recordSpeed: 'INSERT INTO speeds (crawl, at, pages_per_second) VALUES (?, ?, ?)',
  isForgotten: 'SELECT 1 FROM lost_pages WHERE identity = ? AND forgotten AND loss IS NULL',
  unharvest: 'DELETE FROM harvested WHERE identity = ?',
  addItem: 'INSERT INTO items (crawl, page, json) VALUES (?, ?, ?)',
  itemAt: 'SELECT json FROM items WHERE (crawl, page) = (SELECT crawl, id FROM pages WHERE crawl = ? AND identity = ?)',
  harvested: 'SELECT 1 FROM harvested WHERE identity = ?',
  areOnePage: `SELECT 1 FROM harvested AS one JOIN harvested AS other USING (record)
    WHERE one.identity = ? AND other.identity = ? AND record > 0`,
  noteListed: 'UPDATE pages SET listed_at = max(coalesce(listed_at, 0), ?) WHERE crawl = ? AND identity = ?',
  putCookies: 'REPLACE INTO cookies (crawl, domain, content, is_sealed) VALUES (?, ?, ?, ?)',
  save: 'UPDATE crawls SET saved_at = ?, template_cursors = ? WHERE id = ?',
};

/** One domain's. */
export interface KeptCookies {
  readonly content: Buffer;
  readonly isSealed: number;
}

/**
 * The frontier, seen set and items of one unfinished crawl. Writes gather in one transaction until `save`,
 * so whatever ends the process, the file holds a state that the crawl really was in.
 */
export class Checkpoint {
  readonly #dataset: Dataset;
  readonly #crawl: number;
  readonly #sql: Statements<typeof STATEMENTS>;

  constructor(dataset: Dataset, crawl: number) {
    this.#dataset = dataset;
    this.#crawl = crawl;
    this.#sql = prepareAll(dataset, STATEMENTS);
  }

  /** False when the crawl has seen the page before. */
  add(page: NewPage, result: 'queued' | 'harvested'): boolean {
    const { identity, url, host, kind, source, visit, depth, referrer, redirectedFrom, redirects } = page;
    const state = result === 'queued' ? ['queued', null] : ['skipped', HARVESTED_REASON];
    const values = [identity, url, host, kind, source, visit, depth, referrer, redirectedFrom, redirects];
    return writeUncommitted(this.#sql.add, this.#crawl, ...values, ...state) > 0;
  }

  /** Queues a page again if it answered with a redirect, as one that sets a cookie does only the first time, or was passed over. */
  reopenRedirect(page: NewPage): boolean {
    const { identity, url, kind, source, visit, depth, redirectedFrom, redirects } = page;
    const values = [url, kind, source, visit, depth, redirectedFrom, redirects];
    return writeUncommitted(this.#sql.reopen, ...values, this.#crawl, identity, HARVESTED_REASON) > 0;
  }

  ignore(identity: string, referrer: number | null, reason: string): void {
    writeUncommitted(this.#sql.ignore, this.#crawl, identity, referrer, reason);
  }

  /** `items` are lines of JSON. */
  record(page: number, outcome: PageOutcome, items: readonly string[]): void {
    const { result, reason = null, status = null, attempts = 0, milliseconds = null, bytes = null } = outcome;
    const fetchedAt = attempts > 0 ? Date.now() : null;
    writeUncommitted(
      this.#sql.record,
      result,
      reason,
      status,
      attempts,
      fetchedAt,
      milliseconds,
      bytes,
      items.length,
      page,
    );
    for (const item of items) writeUncommitted(this.#sql.addItem, this.#crawl, page, item);
    const { taken, signs, judgement } = outcome;
    if (judgement) writeUncommitted(this.#sql.recordType, judgement.type, judgement.reason, page);
    if (taken) writeUncommitted(this.#sql.recordLinks, taken.all, taken.toItems, page);
    if (!signs) return;
    const { identity, signature, name, title, least, said, target = null } = signs;
    writeUncommitted(this.#sql.recordSigns, identity, this.#crawl, signature, name, title, least, said, target);
  }

  recordRetry(page: number, reason: string): void {
    writeUncommitted(this.#sql.recordRetry, this.#crawl, page, Date.now(), reason);
  }

  /** Null is no limit. */
  recordSpeed(pagesPerSecond: number | null): void {
    writeUncommitted(this.#sql.recordSpeed, this.#crawl, Date.now(), pagesPerSecond);
  }

  /** To forget a page that redirects is to forget the page that has its item. */
  passOnForgetting(from: string, to: string): void {
    if (this.#sql.isForgotten.get(from)) writeUncommitted(this.#sql.unharvest, to);
  }

  queued(host: string, kind: NewPage['kind'], afterId: number, limit: number): QueuedPage[] {
    return this.#sql.queued.all(this.#crawl, host, kind, afterId, limit) as QueuedPage[];
  }

  find(identity: string): QueuedPage | undefined {
    return this.#sql.find.get(this.#crawl, identity) as QueuedPage | undefined;
  }

  /** The first that the page has given in this crawl, as a line of JSON. */
  itemAt(identity: string): string | undefined {
    return this.#sql.itemAt.pluck().get(this.#crawl, identity) as string | undefined;
  }

  isHarvested(identity: string): boolean {
    return this.#sql.harvested.get(identity) !== undefined;
  }

  /** Whether two harvested addresses are those of one page. */
  areOnePage(identity: string, other: string): boolean {
    return this.#sql.areOnePage.get(identity, other) !== undefined;
  }

  noteListed(identity: string, changedAt: number): void {
    writeUncommitted(this.#sql.noteListed, changedAt, this.#crawl, identity);
  }

  cookies(): KeptCookies[] {
    const sql = 'SELECT content, is_sealed AS isSealed FROM cookies WHERE crawl = ?';
    return this.#dataset.prepare<[number], KeptCookies>(sql).all(this.#crawl);
  }

  putCookies(domain: string, { content, isSealed }: KeptCookies): void {
    writeUncommitted(this.#sql.putCookies, this.#crawl, domain, content, isSealed);
  }

  queuedByHost(): Map<string, number> {
    const sql = `SELECT host, count(*) FROM pages WHERE crawl = ? AND result = 'queued' GROUP BY host`;
    return new Map(this.#dataset.prepare<[number], [string, number]>(sql).raw().all(this.#crawl));
  }

  hasReadFrom(origin: string): boolean {
    const sql = `SELECT 1 FROM pages WHERE crawl = ? AND identity >= ? AND identity < ? AND result = 'done'`;
    // The character after a slash is a zero.
    return this.#dataset.prepare(sql).get(this.#crawl, `${origin}/`, `${origin}0`) !== undefined;
  }

  requeueStartPages(): void {
    this.#requeue(`(source = 'start' OR kind = 'sitemap') AND result != 'redirected'`);
  }

  /** Pages that failed in a way that an outage explains. */
  requeueOutage(host: string): void {
    this.#requeue(
      `host = ? AND result IN ('failed', 'refused') AND (status IS NULL OR status = 429 OR status >= 500)`,
      host,
    );
  }

  /** Pages that an earlier attempt lost without an answer from their site, perhaps to our own network. */
  requeueUnanswered(): void {
    this.#requeue(`result = 'failed' AND (status IS NULL OR status IN (502, 503, 504))`);
  }

  requeueSuspectedTraps(maxDepth: number): number {
    return this.#requeue(`result = 'skipped' AND reason = ? AND depth <= ?`, TRAP_REASON, maxDepth);
  }

  save(templateCursors: readonly number[]): void {
    if (!this.#dataset.inTransaction) return;
    this.#sql.save.run(Date.now(), JSON.stringify(templateCursors), this.#crawl);
    this.#dataset.exec('COMMIT');
  }

  #requeue(condition: string, ...values: unknown[]): number {
    const sql = `UPDATE pages SET result = 'queued', reason = NULL WHERE crawl = ? AND ${condition}`;
    return writeUncommitted(this.#dataset.prepare(sql), this.#crawl, ...values);
  }
}
