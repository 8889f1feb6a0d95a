import type { Definition } from '../../model/definition.js';
import type { ProjectConfig } from '../../model/project.js';
import type { Workspace } from '../../model/workspace.js';
import { quoted } from '../../spiders/problem.js';
import type { SpiderFacts } from '../../spiders/spider-facts.js';
import { findSpider } from '../../store/spider-records.js';
import type { Store } from '../../store/store.js';
import type { SpiderRow } from '../../store/tables.js';
import type { SpiderName } from '../../text/names.js';
import { isValidName } from '../../text/names.js';
import { knownProjects } from '../definitions/known-projects.js';
import { readProjectConfig } from '../definitions/project-config.js';
import { syncFiles } from '../definitions/sync-files.js';
import { CrawlerError } from './crawler-error.js';

export interface DefinedCrawler extends SpiderName {
  /** The spider's own, before the project's defaults. */
  readonly definition: Definition;
  readonly defaults: ProjectConfig;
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

/** Its row, once its project's files are synced. */
export async function findCrawler(workspace: Workspace, store: Store, name: SpiderName): Promise<SpiderRow> {
  await syncFiles(workspace, store, name.project);
  const row = findSpider(store, name.project, name.spider);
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
  return { ...name, definition: JSON.parse(definition), defaults: config };
}

/** By project, then by name. `name` is a spider's or a whole id. */
export async function listCrawlers(workspace: Workspace, store: Store, name?: string): Promise<SpiderName[]> {
  const projects: SpiderName[][] = [];
  for (const project of await knownProjects(workspace, store, {})) {
    const { heads } = await syncFiles(workspace, store, project);
    projects.push(heads.filter((head) => isValidName(head.name)).map((head) => ({ project, spider: head.name })));
  }
  return projects.flat().filter((crawler) => !name || name === crawler.spider || name === crawlerId(crawler));
}
