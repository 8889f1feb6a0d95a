import { existsSync } from 'node:fs';
import type { Dataset } from '../../dataset/open-dataset.js';
import { type ItemBatches, itemsInDataset, itemsInFile, parseItem } from '../../dataset/queries/item-batches.js';
import { readDataset } from '../../dataset/queries/read-dataset.js';
import type { CrawlChoice, CrawlQuery } from '../../model/crawl-views.js';
import type { Workspace } from '../../model/workspace.js';
import type { Store } from '../../store/store.js';
import { checkedName } from '../../text/names.js';
import { NoCrawlError, whyNoCrawl } from './crawled-spiders.js';
import { crawlsOf, type FoundCrawl } from './spider-crawls.js';

export function chosenCrawl(crawls: readonly FoundCrawl[], choice: CrawlChoice): FoundCrawl | undefined {
  return crawls.find(({ view: { crawl } }) => {
    if (choice === 'published') return crawl.state === 'published';
    return choice === 'latest' || (choice === 'trial' ? crawl.trial : crawl.id === choice);
  });
}

/** The crawl that a query means, and all of its spider's. */
export async function findCrawl(
  workspace: Workspace,
  store: Store,
  query: CrawlQuery,
): Promise<{ found: FoundCrawl; crawls: FoundCrawl[] }> {
  const [project, spider] = [checkedName('project', query.project), checkedName('spider', query.spider)];
  const { crawl: choice = 'latest' } = query;
  const crawls = crawlsOf(workspace, project, spider);
  if (crawls.length === 0) throw await whyNoCrawl(workspace, store, project, spider);
  const found = chosenCrawl(crawls, choice);
  if (found) return { found, crawls };
  const wanted = typeof choice === 'number' ? `crawl ${choice}` : `${choice} crawl`;
  throw new NoCrawlError(`${project}/${spider} has no ${wanted}; crawlctl stats ${project} ${spider} lists its crawls`);
}

/** Reads a crawl's record of URLs, or says why it has none. */
export function readPages<Result>(found: FoundCrawl, read: (dataset: Dataset, crawl: number) => Result): Result {
  const { view, folder, entry } = found;
  const name = `${view.project}/${view.spider}`;
  if (entry === null || entry.definitionHash === 'command') {
    throw new NoCrawlError(`${name} ran as a command, which leaves no record of URLs; use analyze, stats or export`);
  }
  const isKept = entry.hasPages || entry.state === 'crawling';
  const result = isKept ? readDataset(folder, (dataset) => ({ value: read(dataset, entry.id) })) : null;
  if (result) return result.value;
  throw new NoCrawlError(
    `the URLs of that crawl of ${name} are no longer kept; choose the latest or the published one`,
  );
}

async function* wholeItems(batches: ItemBatches): ItemBatches {
  for await (const lines of batches) yield lines.filter(parseItem);
}

/** Null when they are gone. Nothing is opened until the first batch is asked for. */
export function itemsOf({ folder, entry, file }: FoundCrawl): ItemBatches | null {
  if (file && existsSync(file)) return entry ? itemsInFile(file) : wholeItems(itemsInFile(file));
  return entry && (entry.hasPages || entry.state === 'crawling') ? itemsInDataset(folder, entry.id) : null;
}

export function requiredItems(found: FoundCrawl): ItemBatches {
  const items = itemsOf(found);
  if (items) return items;
  const { project, spider, crawl } = found.view;
  const cause = crawl.file === null ? 'are no longer kept' : `were in ${crawl.file}, which is gone`;
  throw new NoCrawlError(`the items of that crawl of ${project}/${spider} ${cause}; choose another with --crawl`);
}
