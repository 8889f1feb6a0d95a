import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKPOINT_LIFE_MS } from '../../crawl/checkpoint-plan.js';
import { expirePages } from '../../dataset/pages/expire-pages.js';
import { withPageStore } from '../../dataset/pages/page-store.js';
import { listCheckpointsDir, pageStoreFile } from '../../model/page-lists.js';
import type { Workspace } from '../../model/workspace.js';
import { foldersIn } from '../workspace/named-folders.js';
import { projectsWithPages } from './page-projects.js';

/** Checkpoints that are too old to be resumed. */
function removeOldCheckpoints(parent: string, now: number): void {
  for (const folder of foldersIn(parent).map((job) => join(parent, job))) {
    const times = [folder, ...readdirSync(folder).map((name) => join(folder, name))].map(
      (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? now,
    );
    if (Math.max(...times) < now - CHECKPOINT_LIFE_MS) rmSync(folder, { recursive: true, force: true });
  }
}

/** Applies the retention policies of listed pages, in one project or in all. Returns how many pages go. */
export function prunePages(
  workspace: Workspace,
  { project, dryRun }: { readonly project?: string | undefined; readonly dryRun: boolean },
  now: number = Date.now(),
): number {
  let removed = 0;
  for (const name of projectsWithPages(workspace, project)) {
    removed += withPageStore(pageStoreFile(workspace, name), dryRun ? 'read' : 'write', (pages) =>
      expirePages(pages, now, dryRun),
    );
    if (!dryRun) removeOldCheckpoints(listCheckpointsDir(workspace, name), now);
  }
  return removed;
}
