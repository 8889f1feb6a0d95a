import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Dataset } from '../../dataset/open-dataset.js';
import { type CrawlEntry, crawlHistory } from '../../dataset/queries/crawl-history.js';
import { type ItemBatches, itemsInDataset, itemsInFile, parseItem } from '../../dataset/queries/item-batches.js';
import { readDataset } from '../../dataset/queries/read-dataset.js';
import type { CrawlChoice, CrawlQuery, CrawlSummary, CrawlView } from '../../model/crawl-views.js';
import { checkedName } from '../../model/names.js';
import { spiderDataDir, type Workspace, workspacePath } from '../../model/workspace.js';
import type { Store } from '../../store/store.js';
import { commandOutputFile } from '../run/job-maker.js';
import { NoCrawlError, whyNoCrawl } from './crawled-spiders.js';

export interface FoundCrawl {
  readonly view: CrawlView;
  /** The folder of its dataset, and its row there. A command's unpublished output has no row. */
  readonly folder: string;
  readonly entry: CrawlEntry | null;
  /** Where its items were put, which may have been deleted since. */
  readonly file: string | null;
}

function summaryOf(entry: CrawlEntry, trial: boolean, file: string | null): CrawlSummary {
  const { id, state, run, startedAt, savedAt, counts, failure } = entry;
  return {
    id: trial ? null : id,
    state: state === 'crawling' || state === 'publishing' ? 'unfinished' : state,
    trial,
    run,
    startedAt: new Date(startedAt).toISOString(),
    updatedAt: new Date(savedAt).toISOString(),
    counts: JSON.parse(counts ?? 'null'),
    failure,
    file,
  };
}

/** A spider's crawls, its trial among them, the one that was last worked on first. */
export function crawlsOf(workspace: Workspace, project: string, spider: string): FoundCrawl[] {
  const home = spiderDataDir(workspace, project, spider);
  const [crawls = [], trials = []] = [home, join(home, 'trial')].map((folder) =>
    (readDataset(folder, crawlHistory) ?? []).map((entry): FoundCrawl => {
      const name = entry.state === 'trial' ? 'items.jsonl' : entry.file;
      const file = name && join(folder, name);
      const crawl = summaryOf(entry, folder !== home, file && workspacePath(workspace, file));
      return { view: { project, spider, crawl }, folder, entry, file };
    }),
  );
  const output = commandOutputFile(workspace, project, spider);
  const written = statSync(output, { throwIfNoEntry: false });
  if (written && !crawls.some(({ file }) => file === output)) {
    const time = written.mtime.toISOString();
    const unknown = { id: null, run: null, counts: null, failure: null, startedAt: time, updatedAt: time };
    const file = workspacePath(workspace, output);
    const crawl: CrawlSummary = { ...unknown, state: 'unpublished', trial: false, file };
    trials.push({ view: { project, spider, crawl }, folder: home, entry: null, file: output });
  }
  for (const trial of trials) {
    const older = crawls.findIndex(({ view }) => view.crawl.updatedAt < trial.view.crawl.updatedAt);
    crawls.splice(older < 0 ? crawls.length : older, 0, trial);
  }
  return crawls;
}

export function chosenCrawl(crawls: readonly FoundCrawl[], choice: CrawlChoice): FoundCrawl | undefined {
  return crawls.find(({ view: { crawl } }) => {
    if (choice === 'published') return crawl.state === 'published';
    return choice === 'latest' || crawl.id === (choice === 'trial' ? null : choice);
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
