import type { RetentionPolicy } from '../../model/page-lists.js';
import type { PageHead, StoredPage } from '../../model/page-views.js';
import { conditionOf, type PageFilter } from './page-filter.js';
import type { PageStore } from './page-store.js';

export const HEAD_COLUMNS = `nullif(p.spider, '') AS spider, p.url, p.title, p.tags, p.policy, p.language,
  p.stored_at AS storedAt, p.fetched_at AS fetchedAt, p.gone_at AS goneAt`;

export interface HeadRow extends Pick<PageHead, 'spider' | 'url' | 'title' | 'language'> {
  readonly tags: string;
  readonly policy: RetentionPolicy;
  readonly storedAt: number;
  readonly fetchedAt: number;
  readonly goneAt: number | null;
}

export function headOf(project: string, row: HeadRow): PageHead {
  const { spider, url, title, language, policy } = row;
  const [storedAt, fetchedAt] = [new Date(row.storedAt).toISOString(), new Date(row.fetchedAt).toISOString()];
  const tags = JSON.parse(row.tags);
  return { project, spider, url, title, tags, policy, language, storedAt, fetchedAt, gone: row.goneAt !== null };
}

export function newestHeads(pages: PageStore, project: string, filter: PageFilter, limit: number): PageHead[] {
  const { sql, values } = conditionOf(filter);
  const query = `SELECT ${HEAD_COLUMNS} FROM pages AS p WHERE ${sql} ORDER BY p.stored_at DESC, p.id DESC LIMIT ?`;
  return pages
    .prepare<unknown[], HeadRow>(query)
    .all(...values, limit)
    .map((row) => headOf(project, row));
}

export function* wholePages(pages: PageStore, project: string, filter: PageFilter): Generator<StoredPage> {
  const { sql, values } = conditionOf(filter);
  type Row = HeadRow & Pick<StoredPage, 'finalUrl' | 'text' | 'markdown'>;
  // NOT INDEXED keeps the order of storing without sorting every page's text.
  const query = `SELECT ${HEAD_COLUMNS}, coalesce(p.final_url, p.url) AS finalUrl, p.text, p.markdown
    FROM pages AS p NOT INDEXED WHERE ${sql} ORDER BY p.id`;
  for (const row of pages.prepare<unknown[], Row>(query).iterate(...values)) {
    yield { ...headOf(project, row), finalUrl: row.finalUrl, text: row.text, markdown: row.markdown };
  }
}

export interface StalePage {
  readonly spider: string | null;
  readonly identity: string;
  readonly url: string;
  readonly loginUrl: string | null;
  readonly trusted: 0 | 1;
  readonly fetchedAt: number;
  readonly checkedAt: number;
}

/** By the last try rather than the last success, so that pages which always fail do not take up every limit. */
export function stalestPages(pages: PageStore, filter: PageFilter): IterableIterator<StalePage> {
  const { sql, values } = conditionOf(filter);
  const query = `SELECT nullif(spider, '') AS spider, identity, url, login_url AS loginUrl, trusted, fetched_at AS fetchedAt,
    checked_at AS checkedAt FROM pages AS p WHERE ${sql} ORDER BY checked_at, id`;
  return pages.prepare<unknown[], StalePage>(query).iterate(...values);
}
