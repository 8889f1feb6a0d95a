import type { PageHit } from '../../model/page-views.js';
import type { PageFilter } from '../pages/page-filter.js';
import { headOf } from '../pages/page-queries.js';
import type { PageReader, PageVersion } from './page-reader.js';
import { type Passage, textOf } from './passages.js';
import { similarity, type Vector, vectorIn } from './vector.js';
import { type Model, modelId, type VectorStore } from './vector-store.js';

export interface VectorSearch {
  readonly model: Model;
  readonly vector: Vector;
  readonly filter: PageFilter;
  readonly limit: number;
}

export interface NearestPages {
  /** The best first. The score is the cosine of a page's nearest passage, and the snippet is that passage. */
  readonly hits: PageHit[];
  /** How many pages have a passage that is not embedded yet, and how many one that the endpoint refused. */
  readonly waiting: number;
  readonly refused: number;
}

interface Row extends Passage {
  readonly vector: Buffer | null;
  readonly refusedAt: number | null;
}

/** Compares the query with every passage of the pages that pass the filter, so the result is exact. */
export async function nearestPages(
  reader: PageReader,
  vectors: VectorStore,
  project: string,
  { model, vector: query, filter, limit }: VectorSearch,
): Promise<NearestPages> {
  const current = modelId(vectors, model);
  const isCut = vectors.prepare('SELECT 1 FROM pages WHERE id = ? AND version = ?');
  const passagesIn = vectors.prepare<[number | null, number], Row>(
    `SELECT start, length, vector, refused_at AS refusedAt FROM passages AS s
     LEFT JOIN vectors AS v ON v.digest = s.digest AND v.model = ? WHERE page = ? ORDER BY start`,
  );
  let best: { page: PageVersion; passage: Passage; score: number }[] = [];
  let [waiting, refused] = [0, 0];

  function compare(page: PageVersion): void {
    const rows = isCut.get(...page) ? passagesIn.all(current, page[0]) : null;
    if (rows === null || rows.some(({ vector, refusedAt }) => vector === null && refusedAt === null)) waiting += 1;
    if (rows?.some(({ refusedAt }) => refusedAt !== null)) refused += 1;
    let [passage, score]: [Passage | null, number] = [null, 0];
    for (const { start, length, vector } of rows ?? []) {
      const cosine = vector ? similarity(query, vectorIn(vector)) : 0;
      if (cosine > score) [passage, score] = [{ start, length }, cosine];
    }
    if (passage) best.push({ page, passage, score });
  }

  for await (const chunk of reader.versions(filter)) {
    vectors.transaction(() => chunk.forEach(compare))();
    best = best.sort((a, b) => b.score - a.score).slice(0, limit);
  }
  const hits = best.flatMap(({ page, passage, score }) => {
    const row = reader.page(page);
    return row ? [{ ...headOf(project, row), score, snippet: textOf(row, passage) }] : [];
  });
  return { hits, waiting, refused };
}
