import type { PageCounts } from '../../model/page-views.js';
import { DAY_MS } from '../../model/units.js';
import type { PageStore } from './page-store.js';

const RECENT_DAYS = 7;

/** `byDay`, `byPolicy` and `byTag` are of listed pages. Days are local. */
export function countPages(pages: PageStore): PageCounts {
  const grouped = (sql: string, ...values: unknown[]): [string, number][] =>
    pages
      .prepare<unknown[], [string, number]>(sql)
      .raw()
      .all(...values);
  const totals = pages
    .prepare(
      `SELECT count(*) FILTER (WHERE spider = '') AS listed, count(*) FILTER (WHERE spider != '') AS fromSpiders,
        count(gone_at) FILTER (WHERE spider = '') AS gone FROM pages`,
    )
    .get() as Pick<PageCounts, 'listed' | 'fromSpiders' | 'gone'>;
  const day = `date(fetched_at / 1000, 'unixepoch', 'localtime')`;
  const sizeOf = (name: string): number => pages.pragma(name, { simple: true }) as number;
  return {
    ...totals,
    bytes: sizeOf('page_count') * sizeOf('page_size'),
    byPolicy: grouped(`SELECT policy, count(*) FROM pages WHERE spider = '' GROUP BY 1`),
    byTag: grouped(`SELECT value, count(*) FROM pages, json_each(tags) WHERE spider = '' GROUP BY 1`),
    byDay: grouped(
      `SELECT ${day}, count(*) FROM pages WHERE spider = '' AND fetched_at > ? GROUP BY 1`,
      Date.now() - RECENT_DAYS * DAY_MS,
    ),
  };
}
