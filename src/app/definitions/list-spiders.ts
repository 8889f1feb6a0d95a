import { UserError } from '../../errors/user-error.js';
import type { SpiderSummary } from '../../model/project.js';
import type { Workspace } from '../../model/workspace.js';
import { summaryOf } from '../../spiders/spider-facts.js';
import { projectsWithRuns } from '../../store/run-records.js';
import type { Store } from '../../store/store.js';
import { execSpiders } from './exec-spiders.js';
import { knownProjects, unknownProject } from './known-projects.js';
import { loadProject } from './load-project.js';
import { definitionFile } from './locations.js';

export interface ListedSpider extends SpiderSummary {
  readonly project: string;
  /** The file that it follows, relative to the workspace. */
  readonly file: string | null;
  /** It has no definition, and is known from a run with `--exec`. */
  readonly onlyRan?: boolean;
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
  const { catalogue, ...loaded } = await loadProject(workspace, store, project, { ...options, maxAgeMs: 0 });
  const { listing } = catalogue;
  if (listing?.fault && loaded.spiders.length === 0) throw new UserError(listing.fault);
  const defined = new Set(loaded.spiders.map(({ name }) => name));
  const ranWithExec = options.from === undefined ? execSpiders(store, project, defined) : [];
  if (!loaded.exists && ranWithExec.length === 0)
    throw unknownProject(project, await knownProjects(workspace, store, options));
  const spiders = loaded.spiders.map((spider, index): ListedSpider => {
    const file = catalogue.entries[index]?.file;
    return { project, ...spider, file: file ? definitionFile(workspace, project, file).label : null };
  });
  const { command = '--exec' } = loaded.config;
  const others = ranWithExec.map(
    (name): ListedSpider => ({
      ...{ project, ...summaryOf(name, { command }, loaded.config) },
      ...{ file: null, onlyRan: true },
    }),
  );
  return { spiders: [...spiders, ...others], warnings: loaded.warnings };
}

/** Every project's spiders. A project that cannot be read is a warning, and hides no other. */
export async function listAllSpiders(
  workspace: Workspace,
  store: Store,
  options: { from?: string },
): Promise<SpiderList> {
  const lists: SpiderList[] = [];
  const defined = await knownProjects(workspace, store, options);
  const ran = options.from === undefined ? projectsWithRuns(store) : [];
  const withExec = ran.filter(
    (project) => !defined.includes(project) && execSpiders(store, project, new Set()).length > 0,
  );
  for (const project of [...defined, ...withExec].sort()) {
    try {
      lists.push(await listSpiders(workspace, store, project, options));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      lists.push({ spiders: [], warnings: [error.message] });
    }
  }
  return { spiders: lists.flatMap((list) => list.spiders), warnings: lists.flatMap((list) => list.warnings) };
}
