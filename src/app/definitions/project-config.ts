import { lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { explainStorageFault } from '../../errors/storage-fault.js';
import { projectFile, type Workspace } from '../../model/workspace.js';
import type { CheckedProject } from '../../spiders/check-project.js';
import { visibleEntries } from '../../spiders/definition-folder.js';
import { checkedName } from '../../text/names.js';
import { locate } from './locations.js';

const STRAY = /^project\.(?:json(?:\.txt|\.json|c|5)?|ya?ml)$/i;

function isPresent(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch (error) {
    throw explainStorageFault(error, path);
  }
}

/** Notepad adds `.txt`, and Windows does not mind the case. */
function strayWarnings(path: string, label: string): string[] {
  return visibleEntries(dirname(path))
    .filter((file) => STRAY.test(file))
    .map((file) => `${join(dirname(label), file)} is not read; a project's defaults are JSON, in project.json`);
}

export async function readProjectConfig(workspace: Workspace, project: string): Promise<CheckedProject> {
  const { path, label } = locate(workspace, projectFile(workspace, checkedName('project', project)));
  if (!isPresent(path)) return { config: {}, warnings: strayWarnings(path, label) };
  const { parseJson, readJsonText } = await import('../../spiders/json-file.js');
  const { checkProject } = await import('../../spiders/check-project.js');
  return checkProject(parseJson(readJsonText(path, label), label), label);
}
