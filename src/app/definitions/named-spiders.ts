import { existsSync } from 'node:fs';
import { projectDir, type Workspace } from '../../model/workspace.js';
import { listingOf } from '../../store/listing-records.js';
import { findSpider } from '../../store/spider-records.js';
import type { Store } from '../../store/store.js';
import { type Catalogue, type CatalogueEntry, openCatalogue, unknownSpider } from './catalogue.js';
import { knownProjects, unknownProject } from './known-projects.js';

/** The entries of these names, each once. An unknown name is an error, so that a command does all or nothing. */
export async function namedSpiders(
  workspace: Workspace,
  store: Store,
  project: string,
  { entries }: Catalogue,
  names: readonly string[],
  options: { from?: string } = {},
): Promise<CatalogueEntry[]> {
  if (entries.length === 0 && !existsSync(projectDir(workspace, project))) {
    throw unknownProject(project, await knownProjects(workspace, store, options));
  }
  const byName = new Map(entries.map((entry) => [entry.name, entry]));
  return [...new Set(names.map((name) => name.trim()))].map((name) => {
    const entry = byName.get(name);
    if (!entry) throw unknownSpider(project, name, entries);
    return entry;
  });
}

/** A spider that has just been committed to a Scrapy project can be started or changed at once. */
export async function listIfUnknown(
  workspace: Workspace,
  store: Store,
  project: string,
  spiders: readonly string[],
): Promise<void> {
  const last = listingOf(store, project);
  if (!last) return;
  const names = new Set(last.names);
  const isKnown = (name: string): boolean => names.has(name) || findSpider(store, project, name) !== undefined;
  if (last.fault !== null || !spiders.every(isKnown)) await openCatalogue(workspace, store, project, { maxAgeMs: 0 });
}
