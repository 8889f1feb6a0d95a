import { join } from 'node:path';
import { UserError } from '../../errors/user-error.js';
import type { Workspace } from '../../model/workspace.js';
import type { Store } from '../../store/store.js';
import { didYouMean } from '../../text/names.js';
import { existingProject, projectsWithData } from '../inspect/crawled-spiders.js';
import { foldersIn } from '../workspace/named-folders.js';

export interface PageScope {
  /** Absent for every project. */
  readonly project?: string | undefined;
  readonly spider?: string | undefined;
  readonly listedOnly?: boolean | undefined;
  /** Told of indexing that may take a while. */
  readonly notice?: ((message: string) => void) | undefined;
}

/** The projects of a scope that have data. Throws for a project or a spider that is unknown. */
export async function projectsInScope(workspace: Workspace, store: Store, scope: PageScope): Promise<string[]> {
  const project = scope.project === undefined ? undefined : await existingProject(workspace, store, scope.project);
  const projects = projectsWithData(workspace).filter((name) => name === (project ?? name));
  if (scope.spider === undefined || (project !== undefined && projects.length === 0)) return projects;

  const spiders = projects.flatMap((owner) => foldersIn(join(workspace.dataDir, owner)));
  if (spiders.includes(scope.spider)) return projects;
  const remedy = didYouMean(scope.spider, spiders) ?? 'see crawlctl list';
  throw new UserError(`no spider called ${JSON.stringify(scope.spider)} has crawled anything; ${remedy}`);
}
