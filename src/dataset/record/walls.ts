import type { CrawlVersions } from './crawl-versions.js';

/** More pages than this that turn to one text show a wall. Items as short as a price repeat by nature. */
export const MOST_CHANGED_ALIKE = 2;

const WALLED = `SELECT identity FROM versions WHERE crawl = :crawl AND change = 'changed' AND text IN (SELECT text FROM versions
  WHERE crawl = :crawl AND change = 'changed' AND coalesce(rest, title) IS NOT NULL GROUP BY text HAVING count(*) > ${MOST_CHANGED_ALIKE})`;

/** A wall that is too long or too foreign to be known as junk must still not take the place of published articles. */
export function dropWalls(versions: CrawlVersions): void {
  const { dataset, crawl } = versions;
  const thisPage = 'WHERE crawl = ? AND identity = ?';
  const markJunk = dataset.prepare(`UPDATE pages SET result = 'junk' ${thisPage}`);
  for (const identity of dataset.prepare<object, string>(WALLED).pluck().all({ crawl })) {
    versions.dropItems(identity, 'many published pages now have this same text');
    markJunk.run(crawl, identity);
  }
}
