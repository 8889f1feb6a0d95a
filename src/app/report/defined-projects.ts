import { UserError } from '../../errors/user-error.js';
import type { SpiderSummary } from '../../model/project.js';
import type { Workspace } from '../../model/workspace.js';
import type { Store } from '../../store/store.js';
import { projectsToShow } from '../definitions/known-projects.js';
import { loadProject } from '../definitions/load-project.js';

export interface DefinedProject {
  readonly project: string;
  readonly spiders: readonly SpiderSummary[];
  readonly warnings: readonly string[];
  /** Why it cannot be read. */
  readonly fault: string | null;
}

/** Every project as its files now stand. One that cannot be read hides no other. */
export async function definedProjects(workspace: Workspace, store: Store): Promise<DefinedProject[]> {
  const projects: DefinedProject[] = [];
  for (const project of await projectsToShow(workspace, store)) {
    try {
      const { spiders, warnings } = await loadProject(workspace, store, project, {});
      projects.push({ project, spiders, warnings, fault: null });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      projects.push({ project, spiders: [], warnings: [], fault: error.message });
    }
  }
  return projects;
}
