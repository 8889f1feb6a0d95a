import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { heldCrawlIn } from '../../dataset/held.js';
import { readDataset } from '../../dataset/queries/read-dataset.js';
import type { HeldCrawl } from '../../model/held-crawl.js';
import { spiderDataDir, type Workspace, workspacePath } from '../../model/workspace.js';
import { describeHold } from '../../publish/checks/wording.js';
import { checkedName } from '../../text/names.js';
import { foldersIn } from '../workspace/named-folders.js';

export function folderOf(workspace: Workspace, project: string, spider: string): string {
  return spiderDataDir(workspace, checkedName('project', project), checkedName('spider', spider));
}

export function heldCrawlOf(workspace: Workspace, project: string, spider: string): HeldCrawl | null {
  const folder = folderOf(workspace, project, spider);
  const held = hasEverHeld(folder) ? readDataset(folder, (dataset) => heldCrawlIn(dataset, folder)) : null;
  const stat = held && statSync(join(folder, held.output), { throwIfNoEntry: false });
  if (!held || !stat) return null;
  const { id: crawl, run, finishedAt, savedAt, counts, changes, hold, output } = held;
  const heldAt = new Date(finishedAt ?? savedAt).toISOString();
  const file = workspacePath(workspace, join(folder, output));
  const version = `${crawl}-${stat.size}-${stat.mtimeMs}`;
  return {
    project,
    spider,
    crawl,
    run,
    version,
    heldAt,
    items: counts.items,
    changes,
    ...hold,
    detail: describeHold(hold),
    file,
  };
}

/** Saves opening thousands of datasets. */
function hasEverHeld(folder: string): boolean {
  return existsSync(join(folder, 'held'));
}

export function spidersThatEverHeld(workspace: Workspace, project: string): string[] {
  const folder = join(workspace.dataDir, checkedName('project', project));
  return foldersIn(folder).filter((name) => hasEverHeld(join(folder, name)));
}

export function heldCrawlsIn(workspace: Workspace, project: string): HeldCrawl[] {
  return spidersThatEverHeld(workspace, project).flatMap((spider) => heldCrawlOf(workspace, project, spider) ?? []);
}
