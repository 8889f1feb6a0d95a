// What the articles preset has learnt of a site's pages, so that a later crawl need not read them all again.
import { PRESET_CALLBACK } from '../model/definition.js';
import type { Listed, PageType } from '../model/page-types.js';
import { LAST_PUBLISHED } from './crawls.js';
import type { Dataset } from './open-dataset.js';
import { UNARCHIVED_REASON } from './page.js';
import { prepareAll, type Statements, writeUncommitted } from './statements.js';

/** A `source` is a feed or sitemap, and `no-source` a usual place that has none. `other` is a redirect or a file. */
export type KnownType = PageType | 'source' | 'no-source' | 'other';

/** An `entry` is in a listing that gives it no date. */
export type ListedIn = Listed | 'entry';

export type TypeCounts = Partial<Record<KnownType, number>>;

export interface KnownPage {
  readonly url: string;
  readonly type: KnownType;
  readonly readAt: number;
}

const KNOWN_PAGE = 'SELECT url, type, read_at AS readAt FROM known_pages';
const IS_PRESETS = `visit ->> 'callback' = '${PRESET_CALLBACK}'`;
const IS_PASSED_OVER = `type IN ('listing', 'static', 'undated', 'empty', 'other')`;
/** A guess that redirects has found a source only if one was read where it led. */
const IS_IN_VAIN = `result = 'skipped' OR (result = 'redirected' AND visit ->> 'found' = 'guessed'
  AND coalesce(redirected_from, id) NOT IN (SELECT redirected_from FROM pages
    WHERE crawl = :crawl AND kind = 'sitemap' AND result = 'done' AND redirected_from IS NOT NULL))`;

const STATEMENTS = {
  get: `${KNOWN_PAGE} WHERE identity = ?`,
  isLost: 'SELECT 1 FROM lost_pages WHERE identity = ? AND loss IS NOT NULL',
  list: `UPDATE pages SET listed_in = :listed WHERE crawl = :crawl AND identity = :identity
    AND listed_in IS NOT 'feed' AND (listed_in IS NULL OR :listed != 'entry')`,
  listed: 'SELECT listed_in AS listed FROM pages WHERE id = ?',
  requeueUndated: `UPDATE pages SET result = 'queued', reason = NULL
    WHERE crawl = ? AND page_type = 'undated' AND result = 'done' AND (? OR listed_in IS NOT NULL)`,
};

/** Writes join the checkpoint's transaction. */
export class KnownPages {
  readonly #dataset: Dataset;
  readonly #crawl: number;
  readonly #sql: Statements<typeof STATEMENTS>;

  constructor(dataset: Dataset, crawl: number) {
    this.#dataset = dataset;
    this.#crawl = crawl;
    this.#sql = prepareAll(dataset, STATEMENTS);
  }

  get(identity: string): KnownPage | undefined {
    return this.#sql.get.get(identity) as KnownPage | undefined;
  }

  isLost(identity: string): boolean {
    return this.#sql.isLost.get(identity) !== undefined;
  }

  noteListed(identity: string, listed: ListedIn): void {
    writeUncommitted(this.#sql.list, { listed, crawl: this.#crawl, identity });
  }

  /** Where this crawl has seen a page listed. */
  listed(page: number): ListedIn | null {
    return (this.#sql.listed.get(page) as { listed: ListedIn | null } | undefined)?.listed ?? null;
  }

  /** All of this crawl's undated pages, or only those that turned out to be listed. Returns how many. */
  requeueUndated(all: boolean): number {
    return writeUncommitted(this.#sql.requeueUndated, this.#crawl, Number(all));
  }

  /** Whether the last published crawl had this definition, and left no page unread. */
  followsWholeCrawl(definitionHash: string): boolean {
    const sql = `SELECT 1 FROM crawls WHERE id = ${LAST_PUBLISHED}
      AND definition_hash = ? AND NOT EXISTS (SELECT 1 FROM pages WHERE crawl = crawls.id AND source != 'revisit'
        AND (result = 'queued' OR reason = '${UNARCHIVED_REASON}'))`;
    return this.#dataset.prepare(sql).get(definitionHash) !== undefined;
  }

  /** Over this crawl and the earlier ones. An item from before the preset counts as a post. */
  countByType(): TypeCounts {
    const sql = `SELECT type, count(*) FROM (SELECT type FROM known_pages
      UNION ALL SELECT page_type FROM pages WHERE crawl = ? AND result = 'done' AND page_type IS NOT NULL
        AND identity NOT IN (SELECT identity FROM known_pages)
      UNION ALL SELECT 'post' FROM harvested WHERE identity NOT IN (SELECT identity FROM known_pages)) GROUP BY type`;
    return Object.fromEntries(this.#dataset.prepare<[number], [KnownType, number]>(sql).raw().all(this.#crawl));
  }

  /** The pages that were passed over, and that this crawl has not met, with the longest unread first. */
  unread(): IterableIterator<KnownPage> {
    const sql = `${KNOWN_PAGE} WHERE ${IS_PASSED_OVER}
      AND NOT EXISTS (SELECT 1 FROM pages WHERE crawl = ? AND identity = known_pages.identity) ORDER BY read_at`;
    return this.#dataset.prepare<[number], KnownPage>(sql).iterate(this.#crawl);
  }
}

/** Call when a crawl is published, after its pages are marked as harvested. */
export function rememberPages(dataset: Dataset, crawl: number): void {
  const run = (sql: string): unknown => dataset.prepare(sql).run({ crawl });
  const own = 'FROM pages WHERE crawl = :crawl';
  if (!dataset.prepare(`SELECT 1 ${own} AND page_type IS NOT NULL AND ${IS_PRESETS}`).get({ crawl })) return;
  // A definition from before the preset may have taken a listing for an article.
  run(`DELETE FROM harvested WHERE identity IN (SELECT identity ${own} AND page_type = 'listing' AND result = 'done'
    AND identity NOT IN (SELECT identity FROM known_pages))`);
  run(`DELETE FROM known_pages WHERE type != 'source' AND identity IN (SELECT identity ${own}
    AND (result IN ('failed', 'refused', 'junk', 'blank') OR status IN (404, 410)))`);
  // A post that had its date from a listing stays one when it is read again by itself.
  run(`INSERT INTO known_pages (identity, url, type, read_at)
    SELECT identity, url, iif(kind = 'sitemap', iif(${IS_IN_VAIN}, 'no-source', 'source'), coalesce(page_type, 'other')),
      coalesce((SELECT archived_since FROM crawls WHERE id = :crawl), fetched_at) ${own} AND fetched_at IS NOT NULL AND result IN ('done', 'redirected', 'skipped')
      AND (kind = 'sitemap' OR (${IS_PRESETS} AND status NOT IN (404, 410)
        AND (page_type IS NOT NULL OR status != 304)))
    ON CONFLICT DO UPDATE SET read_at = max(read_at, excluded.read_at), type = iif(type = 'post' AND excluded.type = 'document', type, excluded.type)`);
}
