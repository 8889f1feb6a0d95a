import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import demoDefaults from '../../../projects/demo/project.json' with { type: 'json' };
import { errorCode } from '../../errors/user-error.js';
import { definitionsDir, projectFile, projectsDir, type Workspace } from '../../model/workspace.js';
import { DEMO_PROJECT, type Sample } from './samples.js';

function writeIfAbsent(file: string, content: object): void {
  try {
    writeFileSync(file, `${JSON.stringify(content, null, 2)}\n`, { flag: 'wx' });
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error;
  }
}

export function exampleFile(workspace: Workspace, { name }: Sample): string {
  return join(definitionsDir(workspace, DEMO_PROJECT), `${name}.json`);
}

/**
 * Gives the workspace the example files that it lacks, and returns the samples whose file is the demo's, edited or
 * not. A file that points elsewhere is someone's own spider, which the demo must not set off.
 */
export function writeExamples(workspace: Workspace, samples: readonly Sample[]): Sample[] {
  const defaults = projectFile(workspace, DEMO_PROJECT);
  mkdirSync(projectsDir(workspace), { recursive: true });
  // In a project that someone already has, these defaults would take their spiders off their proxy.
  const isNewProject = mkdirSync(dirname(defaults), { recursive: true }) !== undefined;
  if (isNewProject) writeIfAbsent(defaults, demoDefaults);
  mkdirSync(definitionsDir(workspace, DEMO_PROJECT), { recursive: true });
  for (const sample of samples) writeIfAbsent(exampleFile(workspace, sample), sample.definition);
  return samples.filter((sample) => readFileSync(exampleFile(workspace, sample), 'utf8').includes(sample.usualOrigin));
}
