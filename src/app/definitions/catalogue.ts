import { NotFoundError, UserError } from '../../errors/user-error.js';
import type { Definition } from '../../model/definition.js';
import type { ProjectConfig } from '../../model/project.js';
import type { Workspace } from '../../model/workspace.js';
import type { SpiderFacts } from '../../spiders/spider-facts.js';
import type { Listing } from '../../store/listing-records.js';
import { findSpider } from '../../store/spider-records.js';
import type { Store } from '../../store/store.js';
import { didYouMean } from '../../text/names.js';
import { withAdditions, withScrapySpiders } from './additions.js';
import { readProjectConfig } from './project-config.js';
import { type ListingOptions, scrapyListing } from './scrapy-listing.js';
import { syncFiles } from './sync-files.js';

export interface CatalogueEntry {
  readonly name: string;
  /** Its name in the project's spiders folder. */
  readonly file: string | null;
  readonly facts: SpiderFacts;
}

/** A project's spiders as they define themselves, before the project's defaults. */
export interface Catalogue {
  /** By name. */
  readonly entries: readonly CatalogueEntry[];
  readonly warnings: readonly string[];
  /** Of a Scrapy project. */
  readonly listing?: Listing;
  /** Throws a UserError for a spider that is unknown or invalid. */
  ownDefinition(name: string): Definition;
}

export function unknownSpider(project: string, name: string, known: readonly { name: string }[]): UserError {
  const names = known.map((spider) => spider.name);
  const remedy = didYouMean(name, names) ?? `see crawlctl list ${project}`;
  return new NotFoundError(`project ${project} has no spider ${JSON.stringify(name)}; ${remedy}`);
}

async function storedCatalogue(workspace: Workspace, store: Store, project: string): Promise<Catalogue> {
  const { heads, warnings } = await syncFiles(workspace, store, project);
  const entries = heads.map(({ name, file, summary }): CatalogueEntry => ({ name, file, facts: JSON.parse(summary) }));
  return {
    entries,
    warnings,
    ownDefinition(name) {
      const row = findSpider(store, project, name);
      if (!row)
        throw unknownSpider(
          project,
          name,
          entries.filter((entry) => entry.name !== name),
        );
      const { invalid }: SpiderFacts = JSON.parse(row.summary);
      if (invalid !== undefined || row.definition === null) throw new UserError(invalid);
      return JSON.parse(row.definition);
    },
  };
}

export interface CatalogueOptions extends ListingOptions {
  /** A ScrapAI database. */
  readonly from?: string | undefined;
}

/** The workspace's spiders once their files are synced, with Scrapy's; or with `from`, those of a ScrapAI database. */
export async function openCatalogue(
  workspace: Workspace,
  store: Store,
  project: string,
  { from, ...options }: CatalogueOptions = {},
  knownConfig?: ProjectConfig,
): Promise<Catalogue> {
  const own = await storedCatalogue(workspace, store, project);
  if (from !== undefined) return withAdditions(await scrapaiCatalogue(workspace, project, from), own);
  const config = knownConfig ?? (await configOrNone(workspace, project));
  const listing = await scrapyListing(workspace, store, project, config, options);
  return listing ? { ...withScrapySpiders(own, listing, config.command !== undefined), listing } : own;
}

/** A faulty project.json does not keep a spider's data from being looked at. */
async function configOrNone(workspace: Workspace, project: string): Promise<ProjectConfig> {
  try {
    return (await readProjectConfig(workspace, project)).config;
  } catch (error) {
    if (error instanceof UserError) return {};
    throw error;
  }
}

async function scrapaiCatalogue(workspace: Workspace, project: string, from: string): Promise<Catalogue> {
  const { readScrapaiCatalogue } = await import('./scrapai-catalogue.js');
  const { entries, definitions, warnings } = await readScrapaiCatalogue(workspace, project, from);
  return {
    entries,
    warnings,
    ownDefinition(name) {
      const definition = definitions.get(name);
      if (definition !== undefined) return JSON.parse(definition);
      const entry = entries.find((spider) => spider.name === name);
      throw entry ? new UserError(entry.facts.unsupported) : unknownSpider(project, name, entries);
    },
  };
}
