import { UserError } from '../../errors/user-error.js';
import type { SpiderSummary } from '../../model/project.js';
import type { Workspace } from '../../model/workspace.js';
import { type SpiderFacts, summaryOf } from '../../spiders/spider-facts.js';
import { spiderHealthIn } from '../../store/health-records.js';
import { spiderHeads } from '../../store/spider-records.js';
import type { Store } from '../../store/store.js';
import { localTime } from '../../text/wording.js';
import type { CatalogueOptions } from '../definitions/catalogue.js';
import { projectsToShow } from '../definitions/known-projects.js';
import { loadProject } from '../definitions/load-project.js';

export interface DefinedProject {
  readonly project: string;
  readonly spiders: readonly SpiderSummary[];
  readonly warnings: readonly string[];
  /** Why it cannot be read. */
  readonly fault: string | null;
  /** When and why `scrapy list` failed, if it did the last time. */
  readonly listingFault?: string | undefined;
}

/** One that cannot be read keeps its spiders, each invalid for that reason, since none of them can run. */
export async function definedProject(
  workspace: Workspace,
  store: Store,
  project: string,
  options: CatalogueOptions = {},
): Promise<DefinedProject> {
  try {
    const { spiders, warnings, catalogue } = await loadProject(workspace, store, project, options);
    const { listing } = catalogue;
    const listingFault = listing?.fault ? `${project}: at ${localTime(listing.listedAt)}, ${listing.fault}` : undefined;
    return { project, spiders, warnings, fault: null, listingFault };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const fault = error.message;
    const known = new Map(spiderHealthIn(store, project).map(({ spider }): [string, SpiderFacts] => [spider, {}]));
    for (const { name, summary } of spiderHeads(store, project)) known.set(name, JSON.parse(summary));
    const spiders = [...known].map(([name, facts]) => summaryOf(name, { ...facts, invalid: fault }, {}));
    return { project, spiders, warnings: [], fault };
  }
}

/** Every project as its files now stand. One that cannot be read hides no other. */
export async function definedProjects(workspace: Workspace, store: Store): Promise<DefinedProject[]> {
  const projects: DefinedProject[] = [];
  for (const project of await projectsToShow(workspace, store))
    projects.push(await definedProject(workspace, store, project));
  return projects;
}
