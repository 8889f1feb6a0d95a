import { UserError } from '../../errors/user-error.js';
import type { SpiderSummary } from '../../model/project.js';
import type { Workspace } from '../../model/workspace.js';
import type { Store } from '../../store/store.js';
import { knownProjects, unknownProject } from './known-projects.js';
import { loadProject } from './load-project.js';
import { definitionFile } from './locations.js';

export interface ListedSpider extends SpiderSummary {
  readonly project: string;
  /** The file that it follows, relative to the workspace. */
  readonly file: string | null;
}

export interface SpiderList {
  readonly spiders: ListedSpider[];
  readonly warnings: string[];
}

export async function listSpiders(
  workspace: Workspace,
  store: Store,
  project: string,
  options: { from?: string },
): Promise<SpiderList> {
  const { catalogue, ...loaded } = await loadProject(workspace, store, project, options);
  if (!loaded.exists) throw unknownProject(project, await knownProjects(workspace, store, options));
  const spiders = loaded.spiders.map((spider, index): ListedSpider => {
    const file = catalogue.entries[index]?.file;
    return { project, ...spider, file: file ? definitionFile(workspace, project, file).label : null };
  });
  return { spiders, warnings: loaded.warnings };
}

/** Every project's spiders. A project that cannot be read is a warning, and hides no other. */
export async function listAllSpiders(
  workspace: Workspace,
  store: Store,
  options: { from?: string },
): Promise<SpiderList> {
  const lists: SpiderList[] = [];
  for (const project of await knownProjects(workspace, store, options)) {
    try {
      lists.push(await listSpiders(workspace, store, project, options));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      lists.push({ spiders: [], warnings: [error.message] });
    }
  }
  return { spiders: lists.flatMap((list) => list.spiders), warnings: lists.flatMap((list) => list.warnings) };
}
