import { distinctItems } from '../../dataset/queries/distinct-items.js';
import { type ItemBatches, parseItem } from '../../dataset/queries/item-batches.js';
import { publishedFiles } from '../../dataset/queries/published-files.js';
import { UserError } from '../../errors/user-error.js';
import type { CrawlChoice, CrawlSummary } from '../../model/crawl-views.js';
import { spiderDataDir, type Workspace } from '../../model/workspace.js';
import { lastValidDefinition } from '../../store/spider-records.js';
import type { Store } from '../../store/store.js';
import { listed } from '../../text/wording.js';
import { pageItems } from '../batches/page-items.js';
import { newestPages } from '../batches/view-pages.js';
import { syncFiles } from '../definitions/sync-files.js';
import { crawledSpiders, existingProject, NoCrawlError } from './crawled-spiders.js';
import { chosenCrawl, findCrawl, requiredItems } from './find-crawl.js';
import { crawlsOf, type FoundCrawl } from './spider-crawls.js';
import type { ItemSource } from './write-export.js';

export interface ExportQuery {
  readonly project: string;
  /** None is the whole project. */
  readonly spider?: string;
  /** By default the published one; a single spider that has none gives its latest. */
  readonly crawl?: CrawlChoice;
  /** Every published crawl, with each URL's newest items. */
  readonly all?: boolean;
  /** Like `all`, but only what was published from this time on, in milliseconds. */
  readonly since?: number;
}

export interface SpiderItems extends ItemSource {
  /** Null for the pages that batches stored. */
  readonly spider: string | null;
  /** Null with `all`, and for those pages. */
  readonly crawl: CrawlSummary | null;
}

export interface ExportPlan {
  readonly sources: readonly SpiderItems[];
  /** What the operator might have expected instead. */
  readonly notes: readonly string[];
}

/** A command's items need not say whose they are, but among other spiders' they must. */
async function* signed(batches: ItemBatches, spider: string): ItemBatches {
  const signature = `"spider_name":${JSON.stringify(spider)}`;
  const sign = (line: string): string => {
    const item = line.includes(signature) ? null : parseItem(line);
    if (item === null || 'spider_name' in item) return line;
    return `${line.slice(0, -1)}${Object.keys(item).length > 0 ? ',' : ''}${signature}}`;
  };
  for await (const lines of batches) yield lines.map(sign);
}

function sourceOf(workspace: Workspace, store: Store, query: ExportQuery, found: FoundCrawl): SpiderItems {
  const { project, spider, crawl } = found.view;
  const folder = spiderDataDir(workspace, project, spider);
  const files = query.all ? publishedFiles(folder) : null;
  const { idFields } = lastValidDefinition(store, project, spider) ?? {};
  const read = (): ItemBatches =>
    files ? distinctItems(folder, files, { idFields, since: query.since }) : requiredItems(found);
  // Items that are gone must be known before the first byte is written.
  read();
  return {
    spider,
    crawl: files ? null : crawl,
    read: query.spider === undefined ? () => signed(read(), spider) : read,
  };
}

function incrementalNotes(sources: readonly SpiderItems[]): string[] {
  const names = sources.filter(({ crawl }) => crawl?.counts?.incremental).flatMap(({ spider }) => spider ?? []);
  if (names.length === 0) return [];
  return [
    `an incremental crawl holds only the items that were new or changed (${listed(names)}); --all gives every item once`,
  ];
}

async function planSpider(workspace: Workspace, store: Store, query: ExportQuery, spider: string): Promise<ExportPlan> {
  const crawl = query.all ? 'published' : query.crawl;
  const { found: named, crawls } = await findCrawl(workspace, store, { project: query.project, spider, crawl });
  const found = (crawl === undefined && chosenCrawl(crawls, 'published')) || named;
  const sources = [sourceOf(workspace, store, query, found)];
  const newer = `there is a newer crawl (${named.view.crawl.state}); --crawl latest exports that one`;
  return { sources, notes: [...(found === named ? [] : [newer]), ...incrementalNotes(sources)] };
}

/** Which items an export holds. It throws before anything is written. */
export async function planExport(workspace: Workspace, store: Store, asked: ExportQuery): Promise<ExportPlan> {
  const query = { ...asked, all: asked.all || asked.since !== undefined };
  if (query.all && query.crawl !== undefined) {
    throw new UserError(`${asked.all ? '--all takes every' : '--since looks at every'} published crawl; drop --crawl`);
  }
  // The definitions' idFields tell the items apart.
  if (query.all) await syncFiles(workspace, store, query.project);
  if (query.spider !== undefined) return planSpider(workspace, store, query, query.spider);
  const { crawl: choice = 'published' } = query;
  if (typeof choice === 'number') throw new UserError("a crawl's number belongs to one spider; name the spider");
  const project = await existingProject(workspace, store, query.project);
  const sources: SpiderItems[] = [];
  const lacking: string[] = [];
  for (const spider of crawledSpiders(workspace, project)) {
    const found = chosenCrawl(crawlsOf(workspace, project, spider), choice);
    if (found) sources.push(sourceOf(workspace, store, query, found));
    else lacking.push(spider);
  }
  if (newestPages(workspace, 1, project).length > 0) {
    sources.push({ spider: null, crawl: null, read: () => pageItems(workspace, project, query.since) });
  }
  if (sources.length === 0) {
    const remedy = lacking.length > 0 ? '--crawl latest exports what it has' : `run parallel-crawl ${project}`;
    throw new NoCrawlError(`project ${project} has no ${choice} crawl; ${remedy}`);
  }
  const leftOut = lacking.length > 0 ? [`left out, having no ${choice} crawl: ${listed(lacking)}`] : [];
  return { sources, notes: [...leftOut, ...incrementalNotes(sources)] };
}
