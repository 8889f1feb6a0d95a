import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { datasetFile } from '../../dataset/open-dataset.js';
import { UserError } from '../../errors/user-error.js';
import { spiderDataDir, type Workspace } from '../../model/workspace.js';
import type { Store } from '../../store/store.js';
import { checkedName } from '../../text/names.js';
import { openCatalogue, unknownSpider } from '../definitions/catalogue.js';
import { knownProjects, unknownProject } from '../definitions/known-projects.js';
import { foldersIn } from '../workspace/named-folders.js';

/** Those with data, which includes removed spiders and names that only ever ran under --exec. */
export function crawledSpiders(workspace: Workspace, project: string): string[] {
  return foldersIn(join(workspace.dataDir, project)).filter((spider) => {
    const folder = spiderDataDir(workspace, project, spider);
    return [folder, join(folder, 'trial')].some((place) => existsSync(datasetFile(place)));
  });
}

export function projectsWithData(workspace: Workspace): string[] {
  return foldersIn(workspace.dataDir);
}

/** The project's name, once it is known to have definitions or data. */
export async function existingProject(workspace: Workspace, store: Store, typed: string): Promise<string> {
  const project = checkedName('project', typed);
  const known = [...new Set([...(await knownProjects(workspace, store, {})), ...projectsWithData(workspace)])];
  if (!known.includes(project)) throw unknownProject(project, known);
  return project;
}

/** Why a spider has no crawl to show: a slip in a name, or it never ran. */
export async function whyNoCrawl(workspace: Workspace, store: Store, project: string, spider: string): Promise<Error> {
  const { entries } = await openCatalogue(workspace, store, await existingProject(workspace, store, project));
  const known = [...entries, ...crawledSpiders(workspace, project).map((name) => ({ name }))];
  if (!known.some(({ name }) => name === spider)) return unknownSpider(project, spider, known);
  return new NoCrawlError(
    `${project}/${spider} has no crawl yet; try parallel-crawl ${project} ${spider} --limit 100 (a command must write to {output})`,
  );
}

/** The spider exists, but not the crawl or the pages that were asked for. A dashboard shows it as an empty state. */
export class NoCrawlError extends UserError {
  override readonly name: string = 'NoCrawlError';
}
