import { join } from 'node:path';
import { newestCrawlIn } from '../../../dataset/crawls.js';
import { readDataset } from '../../../dataset/queries/read-dataset.js';
import type { Measurements } from '../../../model/jobs.js';
import { spiderDataDir, type Workspace, workspacePath } from '../../../model/workspace.js';
import type { RunRow } from '../../../store/tables.js';

/** The spider's latest published crawl if this run made it, going by the spider's own file. */
export function publishedBy(
  workspace: Workspace,
  { id, project }: RunRow,
  spider: string,
): Pick<Measurements, 'items' | 'output'> | null {
  const folder = spiderDataDir(workspace, project, spider);
  try {
    const crawl = readDataset(folder, (dataset) => newestCrawlIn(dataset, 'published'));
    if (crawl?.run !== id || !crawl.output) return null;
    return { items: crawl.counts?.items ?? null, output: workspacePath(workspace, join(folder, crawl.output)) };
  } catch {
    // The spider's next job will say what is wrong with its file.
    return null;
  }
}
