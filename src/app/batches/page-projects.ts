import { existsSync } from 'node:fs';
import { pageStoreFile } from '../../model/page-lists.js';
import type { Workspace } from '../../model/workspace.js';
import { checkedName } from '../../text/names.js';
import { foldersIn } from '../workspace/named-folders.js';

export const DEFAULT_PROJECT = 'batch';

/** That project, or else all, as far as they have a page store. */
export function projectsWithPages(workspace: Workspace, project: string | undefined): string[] {
  const projects = project === undefined ? foldersIn(workspace.dataDir) : [checkedName('project', project)];
  return projects.filter((name) => existsSync(pageStoreFile(workspace, name)));
}
