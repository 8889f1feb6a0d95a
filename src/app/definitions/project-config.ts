import { lstatSync } from 'node:fs';
import { checkedName } from '../../model/names.js';
import { explainStorageFault } from '../../model/storage-fault.js';
import { projectFile, type Workspace } from '../../model/workspace.js';
import type { CheckedProject } from '../../spiders/check-project.js';
import { locate } from './locations.js';

function isPresent(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch (error) {
    throw explainStorageFault(error, path);
  }
}

export async function readProjectConfig(workspace: Workspace, project: string): Promise<CheckedProject> {
  const { path, label } = locate(workspace, projectFile(workspace, checkedName('project', project)));
  if (!isPresent(path)) return { config: {}, warnings: [] };
  const { parseJson, readJsonText } = await import('../../spiders/json-file.js');
  const { checkProject } = await import('../../spiders/check-project.js');
  return checkProject(parseJson(readJsonText(path, label), label), label);
}
