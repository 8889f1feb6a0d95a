import type { UrlRecord } from '../../model/crawl-views.js';
import { withoutPasswords } from '../../text/printable.js';
import type { Dataset } from '../open-dataset.js';
import { identitiesIn } from '../record/find-record.js';

const MAX_REDIRECTS = 20;

export interface UrlRow extends Omit<UrlRecord, 'fetchedAt' | 'retries' | 'landing'> {
  /** Null for an ignored link. */
  readonly id: number | null;
  readonly referrerId: number | null;
  readonly fetchedAt: number | null;
  /** As JSON. */
  readonly retries: string;
}

export const IS_ERROR = `result IN ('failed', 'refused', 'junk', 'blank')`;

/** Of `pages` or IGNORED_LINKS, named `entry`. */
export const URL_COLUMNS = `id, entry.referrer AS referrerId, url, result, status, reason, fetched_at AS fetchedAt,
  milliseconds, bytes, attempts, items, depth, (SELECT url FROM pages WHERE id = entry.referrer) AS referrer,
  (SELECT json_group_array(reason) FROM retries WHERE crawl = @crawl AND page = entry.id) AS retries,
  (SELECT url FROM pages WHERE id = entry.redirected_from AND id != entry.id) AS redirectedFrom`;

/** Links that were passed over and never reached by another path, with the columns of `pages`. */
export const IGNORED_LINKS = `(SELECT NULL AS id, crawl, identity, identity AS url, 'ignored' AS result, NULL AS status,
  reason, NULL AS fetched_at, NULL AS milliseconds, NULL AS bytes, 0 AS attempts, 0 AS items, NULL AS depth, referrer,
  NULL AS redirected_from FROM ignored_links AS link WHERE crawl = @crawl
  AND NOT EXISTS (SELECT 1 FROM pages WHERE crawl = @crawl AND identity = link.identity))`;

/** Looks up one crawl's URLs, and follows their redirects. */
export class UrlRecords {
  readonly identityOf: (url: string) => string;
  readonly #crawl: number;
  readonly #finders: readonly { get(values: object): UrlRow | undefined }[];

  constructor(dataset: Dataset, crawl: number) {
    this.identityOf = identitiesIn(dataset);
    this.#crawl = crawl;
    this.#finders = ['pages', IGNORED_LINKS].map((source) =>
      dataset.prepare<object, UrlRow>(
        `SELECT ${URL_COLUMNS} FROM ${source} AS entry WHERE crawl = @crawl AND identity = @identity`,
      ),
    );
  }

  find(identity: string): UrlRow | undefined {
    for (const finder of this.#finders) {
      const row = finder.get({ crawl: this.#crawl, identity });
      if (row) return row;
    }
    return undefined;
  }

  /** The targets of its redirects, in order. */
  redirectsOf(first: UrlRow): UrlRow[] {
    const chain = [first];
    for (let last = first; last.result === 'redirected' && chain.length <= MAX_REDIRECTS; ) {
      const next = this.#targetOf(last);
      if (!next || chain.some(({ id }) => id === next.id)) break;
      chain.push(next);
      last = next;
    }
    return chain.slice(1);
  }

  recordOf(row: UrlRow): UrlRecord {
    const { id: _id, referrerId: _referrerId, ...shown } = row;
    const { url, referrer, fetchedAt, redirectedFrom } = row;
    const last = this.redirectsOf(row).at(-1);
    return {
      ...shown,
      url: withoutPasswords(url),
      referrer: referrer && withoutPasswords(referrer),
      fetchedAt: fetchedAt === null ? null : new Date(fetchedAt).toISOString(),
      retries: JSON.parse(row.retries),
      redirectedFrom: redirectedFrom && withoutPasswords(redirectedFrom),
      landing: last
        ? { url: withoutPasswords(last.url), result: last.result, status: last.status, reason: last.reason }
        : null,
    };
  }

  /** The reason names the target without the login that a relative redirect passes on. */
  #targetOf({ url, reason }: UrlRow): UrlRow | undefined {
    const target = reason?.replace(/^to /, '') ?? '';
    const login = /^https?:\/\/([^/]*@)/.exec(url)?.[1];
    const withLogin = (): string => target.replace('//', () => `//${login}`);
    return this.find(this.identityOf(target)) ?? (login ? this.find(this.identityOf(withLogin())) : undefined);
  }
}
