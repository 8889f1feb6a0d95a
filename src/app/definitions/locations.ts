import { join, relative } from 'node:path';
import { definitionsDir, type Workspace } from '../../model/workspace.js';

export interface FileLocation {
  readonly path: string;
  /** For messages: relative to the workspace. */
  readonly label: string;
}

export function locate(workspace: Workspace, path: string): FileLocation {
  return { path, label: relative(workspace.home, path) };
}

export function definitionFile(workspace: Workspace, project: string, file: string): FileLocation {
  return locate(workspace, join(definitionsDir(workspace, project), file));
}

/** How messages name a spider that has no file. */
export function storedLabel(project: string, name: string): string {
  return `${project}/${name}`;
}
