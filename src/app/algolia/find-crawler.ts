import type { Workspace } from '../../model/workspace.js';
import { quoted } from '../../spiders/problem.js';
import type { SpiderFacts } from '../../spiders/spider-facts.js';
import { findSpider } from '../../store/spider-records.js';
import type { Store } from '../../store/store.js';
import type { SpiderRow } from '../../store/tables.js';
import type { SpiderName } from '../../text/names.js';
import { isValidName } from '../../text/names.js';
import { bareHost } from '../../text/web-url.js';
import { openCatalogue } from '../definitions/catalogue.js';
import { type GuardedSpider, refusedHosts } from '../definitions/guard/change-guard.js';
import { guardedSpider, isListedProject } from '../definitions/guard/guarded-spider.js';
import { knownProjects } from '../definitions/known-projects.js';
import { readProjectConfig } from '../definitions/project-config.js';
import { CrawlerError } from './crawler-error.js';

export type DefinedCrawler = SpiderName & GuardedSpider;

export function crawlerId({ project, spider }: SpiderName): string {
  return `${project}:${spider}`;
}

function unknownCrawler(id: string): CrawlerError {
  return new CrawlerError('not_found', `there is no crawler ${quoted(id)}; list them, and use an id like news:example`);
}

export function parseCrawlerId(id: string): SpiderName {
  const [project = '', spider = '', ...rest] = id.split(':');
  if (rest.length > 0 || !isValidName(project) || !isValidName(spider)) throw unknownCrawler(id);
  return { project, spider };
}

/** Its row, once its project's files are synced. A Scrapy spider without a file has the row that an empty one would give. */
export async function findCrawler(workspace: Workspace, store: Store, name: SpiderName): Promise<SpiderRow> {
  const { project, spider } = name;
  const { entries, listing } = await openCatalogue(workspace, store, project);
  const entry = entries.find((each) => each.name === spider);
  if (listing && entry?.facts.scrapy && entry.file === null) {
    const [definition, summary] = [JSON.stringify({ name: spider }), JSON.stringify(entry.facts)];
    const times = { createdAt: listing.listedAt, updatedAt: listing.listedAt };
    return { project, name: spider, file: null, fileStamp: null, definition, summary, ...times };
  }
  const row = findSpider(store, project, spider);
  if (!row) throw unknownCrawler(crawlerId(name));
  return row;
}

/** Refuses one whose file is faulty. */
export async function definedCrawler(workspace: Workspace, store: Store, name: SpiderName): Promise<DefinedCrawler> {
  const { definition, summary } = await findCrawler(workspace, store, name);
  const { invalid }: SpiderFacts = JSON.parse(summary);
  if (invalid !== undefined || definition === null) {
    throw new CrawlerError('cannot_crawl', `its definition must first be mended on the server: ${invalid}`);
  }
  const { config } = await readProjectConfig(workspace, name.project);
  const isListed = isListedProject(workspace, store, name.project, config);
  return { ...name, ...guardedSpider(JSON.parse(definition), config, isListed) };
}

export function checkPublicUrls(crawler: DefinedCrawler, urls: readonly string[]): void {
  const [refused] = refusedHosts(
    crawler,
    urls.map((url) => bareHost(new URL(url))),
  );
  if (refused) throw new CrawlerError('private_address', refused.message);
}

/** By project, then by name. `name` is a spider's or a whole id. */
export async function listCrawlers(workspace: Workspace, store: Store, name?: string): Promise<SpiderName[]> {
  const projects: SpiderName[][] = [];
  for (const project of await knownProjects(workspace, store, {})) {
    const { entries } = await openCatalogue(workspace, store, project);
    projects.push(entries.filter((entry) => isValidName(entry.name)).map((entry) => ({ project, spider: entry.name })));
  }
  return projects.flat().filter((crawler) => !name || name === crawler.spider || name === crawlerId(crawler));
}
