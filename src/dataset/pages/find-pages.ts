import type { PageHit } from '../../model/page-views.js';
import { allOf, conditionOf, containing, type PageFilter } from './page-filter.js';
import { HEAD_COLUMNS, type HeadRow, headOf } from './page-queries.js';
import type { PageStore } from './page-store.js';
import type { SearchTerms } from './search-terms.js';

export interface PageSearch {
  readonly terms: SearchTerms;
  /** A page needs only one of the words. */
  readonly any: boolean;
  readonly filter: PageFilter;
  readonly limit: number;
}

const SNIPPET_WORDS = 24;
const SNIPPET_CHARACTERS = 300;
// The weights of the title, the tags and the text.
const SCORE = '-bm25(page_words, 5, 3, 1)';
const CONTAINS = `(p.text LIKE ? ESCAPE '\\' OR p.title LIKE ? ESCAPE '\\' OR p.tags LIKE ? ESCAPE '\\')`;

/** The best first. Snippets are made only for the pages that are returned. */
export function findPages(pages: PageStore, project: string, { terms, any, filter, limit }: PageSearch): PageHit[] {
  const { phrases, substrings } = terms;
  if (phrases.length + substrings.length === 0) return [];
  const contained = substrings.map((term) => ({ sql: CONTAINS, values: Array(3).fill(containing(term)) }));
  const match = phrases.join(any ? ' OR ' : ' ');
  const { sql, values } = allOf([conditionOf(filter), ...contained]);
  const isIndexed = phrases.length > 0;
  const ranking = isIndexed
    ? `SELECT p.id, ${SCORE} AS score FROM page_words CROSS JOIN pages AS p ON p.id = page_words.rowid WHERE page_words MATCH ? AND ${sql}`
    : `SELECT p.id, 0 AS score FROM pages AS p WHERE ${sql}`;
  const best = pages.prepare<unknown[], { id: number; score: number }>(
    `${ranking} ORDER BY score DESC, p.fetched_at DESC LIMIT ?`,
  );
  const details = pages.prepare<[string, number], HeadRow & { snippet: string }>(
    isIndexed
      ? `SELECT ${HEAD_COLUMNS}, snippet(page_words, 2, '', '', '…', ${SNIPPET_WORDS}) AS snippet
         FROM page_words CROSS JOIN pages AS p ON p.id = page_words.rowid WHERE page_words MATCH ? AND page_words.rowid = CAST(? AS INTEGER)`
      : `SELECT ${HEAD_COLUMNS}, substr(p.text, max(1, instr(p.text, ?) - 30), 80) AS snippet FROM pages AS p WHERE p.id = ?`,
  );
  return pages.transaction(() =>
    best.all(...(isIndexed ? [match] : []), ...values, limit).map(({ id, score }): PageHit => {
      const row = details.get(isIndexed ? match : (substrings[0] ?? ''), id) as HeadRow & { snippet: string };
      const snippet = row.snippet.replace(/\s+/g, ' ').slice(0, SNIPPET_CHARACTERS).toWellFormed().trim();
      return { ...headOf(project, row), score, snippet };
    }),
  )();
}
