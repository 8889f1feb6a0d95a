import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { checkedName, isValidName } from '../../model/names.js';
import { pageStoreFile } from '../../model/page-lists.js';
import type { Workspace } from '../../model/workspace.js';
import { visibleEntries } from '../../spiders/definition-folder.js';

export const DEFAULT_PROJECT = 'batch';

export function foldersIn(folder: string): string[] {
  return visibleEntries(folder).filter(
    (name) => isValidName(name) && statSync(join(folder, name), { throwIfNoEntry: false })?.isDirectory(),
  );
}

/** That project, or else all, as far as they have a page store. */
export function projectsWithPages(workspace: Workspace, project: string | undefined): string[] {
  const projects = project === undefined ? foldersIn(workspace.dataDir) : [checkedName('project', project)];
  return projects.filter((name) => existsSync(pageStoreFile(workspace, name)));
}
