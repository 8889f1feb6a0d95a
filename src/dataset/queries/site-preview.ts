import type { PreviewedArticle, PreviewedSource, SitePreview } from '../../model/site-preview.js';
import { withoutPasswords } from '../../text/printable.js';
import type { Dataset } from '../open-dataset.js';

const MOST_SOURCES = 50;
const MOST_REASONS = 20;
const MOST_EXAMPLES = 3;

const SOURCES = `SELECT url, links AS entries, iif(result IN ('done', 'queued'), NULL, reason) AS error FROM pages
  WHERE (kind = 'sitemap' OR (source = 'start' AND result = 'done' AND page_type IS NULL)) AND result != 'redirected'
    AND NOT (visit ->> 'found' IS 'guessed' AND result != 'done') ORDER BY depth, fetched_at, id LIMIT ${MOST_SOURCES}`;
const ARTICLES = `SELECT json ->> 'url' AS url, json ->> 'title' AS title, json ->> 'author' AS author,
    json ->> 'published_date' AS publishedDate, coalesce(length(json ->> 'content'), 0) AS characters, reason
  FROM items JOIN pages ON pages.id = page ORDER BY pages.id`;
const PASSED_OVER = `SELECT reason, count(*) AS count, json_group_array(url) FILTER (WHERE place <= ${MOST_EXAMPLES}) AS urls
  FROM (SELECT *, row_number() OVER (PARTITION BY reason) AS place FROM (
    SELECT reason, url, 0 AS isLink FROM pages
      WHERE kind = 'page' AND items = 0 AND result NOT IN ('queued', 'redirected') AND reason IS NOT NULL
    UNION ALL SELECT reason, identity, 1 FROM ignored_links))
  GROUP BY reason ORDER BY min(isLink), count DESC LIMIT ${MOST_REASONS}`;
const TOTALS = `SELECT count(status) AS read, count(*) FILTER (WHERE result = 'queued') AS unread FROM pages
  WHERE kind = 'page'`;

/** Of a dataset that holds one crawl. */
export function sitePreviewIn(dataset: Dataset): SitePreview {
  const rows = <Row extends { url: string }>(sql: string): Row[] =>
    dataset
      .prepare<[], Row>(sql)
      .all()
      .map((row) => ({ ...row, url: withoutPasswords(row.url) }));
  const passedOver = dataset.prepare<[], { reason: string; count: number; urls: string }>(PASSED_OVER).all();
  return {
    sources: rows<PreviewedSource>(SOURCES),
    articles: rows<PreviewedArticle>(ARTICLES),
    passedOver: passedOver.map((row) => ({ ...row, urls: JSON.parse(row.urls).map(withoutPasswords) })),
    ...(dataset.prepare(TOTALS).get() as Pick<SitePreview, 'read' | 'unread'>),
  };
}
