import { NotFoundError, type UserError } from '../../errors/user-error.js';
import { projectsDir, type Workspace } from '../../model/workspace.js';
import { scrapaiSource } from '../../spiders/scrapai/source.js';
import { projectsWithListings } from '../../store/listing-records.js';
import { projectsWithRuns } from '../../store/run-records.js';
import { projectsWithSpiders } from '../../store/spider-records.js';
import type { Store } from '../../store/store.js';
import { checkedName, didYouMean, isValidName } from '../../text/names.js';
import { foldersIn } from '../workspace/named-folders.js';

/** The projects that have a folder or stored spiders, or with `from`, those of that ScrapAI database. Sorted. */
export async function knownProjects(
  workspace: Workspace,
  store: Store,
  { from }: { from?: string },
): Promise<string[]> {
  if (from !== undefined) {
    const { readScrapaiProjects } = await import('../../spiders/scrapai/read-database.js');
    return (await readScrapaiProjects(scrapaiSource(from, workspace.home))).filter(isValidName);
  }
  const folders = foldersIn(projectsDir(workspace));
  return [...new Set([...folders, ...projectsWithSpiders(store), ...projectsWithListings(store)])].sort();
}

export function unknownProject(project: string, known: readonly string[]): UserError {
  const otherwise =
    known.length > 0 ? `the projects are ${known.join(', ')}` : `start it with crawlctl add ${project} URL`;
  return new NotFoundError(`there is no project ${project}; ${didYouMean(project, known) ?? otherwise}`);
}

/** Projects that are defined, and those known only from their runs; or just the one, if it is among them. */
export async function projectsToShow(workspace: Workspace, store: Store, typed?: string): Promise<string[]> {
  const all = [...new Set([...(await knownProjects(workspace, store, {})), ...projectsWithRuns(store)])].sort();
  if (typed === undefined) return all;
  const project = checkedName('project', typed);
  if (!all.includes(project)) throw unknownProject(project, all);
  return [project];
}
