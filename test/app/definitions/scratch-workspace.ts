import { loadProject } from '../../../src/app/definitions/load-project.js';
import { workspaceIn } from '../../support/databases.js';
import { scratch } from '../../support/scratch.js';

export const site = { start_urls: ['https://news.example/'] };

export function scratchWorkspace(files = {}) {
  const home = scratch(files);
  const { workspace, store } = workspaceIn(home);
  const load = (options = {}, project = 'news') => loadProject(workspace, store, project, options);
  return { home, workspace, store, load };
}
