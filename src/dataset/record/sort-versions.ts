import type { CrawlCounts } from '../../model/crawl-counts.js';
import type { Dataset } from '../open-dataset.js';
import { dropCopies } from './copies.js';
import { CrawlVersions } from './crawl-versions.js';
import { Departures } from './departures.js';
import type { RecordSettings } from './records.js';
import { dropWalls } from './walls.js';

const EXPLAIN_UNCHANGED = `UPDATE pages SET reason = 'it has not changed since it was published'
  WHERE crawl = :crawl AND items = 0 AND reason IS NULL
    AND identity IN (SELECT identity FROM versions WHERE crawl = :crawl AND change = 'unchanged')`;

/**
 * Finds a finished crawl's moved, copied and withdrawn pages, and gives its counts without them. It waits for the end,
 * so that the order in which pages were fetched makes no difference. A second call finds nothing more.
 */
export function sortVersions(
  dataset: Dataset,
  crawl: number,
  counts: CrawlCounts,
  settings: RecordSettings,
): CrawlCounts {
  const versions = new CrawlVersions(dataset, crawl);
  const junk = `SELECT identity FROM pages WHERE +crawl = :crawl AND result = 'junk'`;
  const sort = (): void => {
    if (settings.incremental) dropWalls(versions);
    dataset.prepare(`DELETE FROM versions WHERE crawl = :crawl AND identity IN (${junk})`).run({ crawl });
    const departures = new Departures(versions, settings);
    departures.followRedirects();
    departures.findRenamed();
    departures.markGone(Date.now());
    if (settings.cleansUrls) dropCopies(versions, settings.incremental);
    dataset.prepare(EXPLAIN_UNCHANGED).run({ crawl });
  };
  dataset.transaction(sort).immediate();
  return { ...counts, items: counts.items - versions.droppedItems, failed: counts.failed - versions.excusedFailures };
}
