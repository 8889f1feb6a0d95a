import { onTestFinished } from 'vitest';
import { loadProject } from '../../../src/app/definitions/load-project.js';
import { workspaceAt } from '../../../src/model/workspace.js';
import { openStore } from '../../../src/store/open-store.js';
import { scratch } from '../../support/scratch.js';

export const site = { start_urls: ['https://news.example/'] };

export function scratchWorkspace(files = {}) {
  const home = scratch(files);
  const workspace = workspaceAt(home);
  const store = openStore(workspace);
  onTestFinished(() => store.close());
  const load = (options = {}, project = 'news') => loadProject(workspace, store, project, options);
  return { home, workspace, store, load };
}
