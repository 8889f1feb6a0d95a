import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { datasetFile } from '../../dataset/open-dataset.js';
import { UserError } from '../../errors/user-error.js';
import { spiderDataDir, type Workspace } from '../../model/workspace.js';
import { lastStartedJob } from '../../store/spider-jobs.js';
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

/** Why a spider has no crawl to show: a slip in a name, it keeps its own items, or it has made none. */
export async function whyNoCrawl(workspace: Workspace, store: Store, project: string, spider: string): Promise<Error> {
  const { entries } = await openCatalogue(workspace, store, await existingProject(workspace, store, project));
  const known = [...entries, ...crawledSpiders(workspace, project).map((name) => ({ name }))];
  if (!known.some(({ name }) => name === spider)) return unknownSpider(project, spider, known);
  const command = entries.find(({ name }) => name === spider)?.facts.command;
  const [name, names] = [`${project}/${spider}`, `${project} ${spider}`];
  if (command && !command.includes('{output}'))
    return new NoCrawlError(`${name} keeps its own items; to see them here, have its command write to {output}`);
  const job = lastStartedJob(store, project, spider);
  if (!job) return new NoCrawlError(`${name} has no crawl yet; try parallel-crawl ${names} --limit 100`);
  if (job.state !== 'done') return new NoCrawlError(`${name} is running, and has saved nothing so far`);
  const ending = job.reason
    ? `ended as ${job.outcome} (${job.reason})`
    : 'left no items here, which a command does only if it writes to {output}';
  return new NoCrawlError(`${name} has no crawl to show: its last run ${ending}; see crawlctl logs ${names}`);
}

/** The spider exists, but not the crawl or the pages that were asked for. A dashboard shows it as an empty state. */
export class NoCrawlError extends UserError {
  override readonly name: string = 'NoCrawlError';
}
