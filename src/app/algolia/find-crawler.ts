import type { Definition } from '../../model/definition.js';
import type { ProjectConfig } from '../../model/project.js';
import type { Workspace } from '../../model/workspace.js';
import { quoted } from '../../spiders/problem.js';
import type { SpiderFacts } from '../../spiders/spider-facts.js';
import { hasStart } from '../../spiders/unsupported.js';
import { listingOf } from '../../store/listing-records.js';
import { findSpider } from '../../store/spider-records.js';
import type { Store } from '../../store/store.js';
import type { SpiderRow } from '../../store/tables.js';
import type { SpiderName } from '../../text/names.js';
import { isValidName } from '../../text/names.js';
import { openCatalogue } from '../definitions/catalogue.js';
import { knownProjects } from '../definitions/known-projects.js';
import { readProjectConfig } from '../definitions/project-config.js';
import { isScrapaiCheckout } from '../definitions/scrapai-checkout.js';
import { CrawlerError } from './crawler-error.js';

export interface DefinedCrawler extends SpiderName {
  /** The spider's own, before the project's defaults. */
  readonly definition: Definition;
  readonly defaults: ProjectConfig;
  /** It adds to a spider of Scrapy's or ScrapAI's. */
  readonly isAddition?: boolean;
}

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
  const own: Definition = JSON.parse(definition);
  const isListed = (config.scrapy ?? listingOf(store, name.project) !== undefined) || isScrapaiCheckout(workspace.home);
  const isAddition = !hasStart(own) && own.command === undefined && isListed;
  return { ...name, definition: own, defaults: config, isAddition };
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
