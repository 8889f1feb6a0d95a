import { existsSync } from 'node:fs';
import { datasetFile, openDataset } from '../../dataset/open-dataset.js';
import { finishedLogs } from '../../dataset/record/recrawl-log.js';
import { updateRecords } from '../../dataset/record/update-records.js';
import { errorMessage } from '../../errors/user-error.js';
import { spiderDataDir, type Workspace } from '../../model/workspace.js';
import type { Store } from '../../store/store.js';
import { counted } from '../../text/wording.js';
import { withSpiderClaimed } from '../operate/claim-spider.js';
import type { ListJob } from './list-job.js';

/** Takes what a job found of a spider's pages into that spider's records. Returns what the operator should know, or null. */
export async function recordRecrawl(workspace: Workspace, store: Store, job: ListJob): Promise<string | null> {
  const { project, order, record } = job;
  const { spider } = order;
  if (spider === null || !record) return null;
  const folder = spiderDataDir(workspace, project, spider);
  if (finishedLogs(folder).length === 0 || !existsSync(datasetFile(folder))) return null;
  try {
    const doubted = await withSpiderClaimed(workspace, store, { project, spider }, () => {
      const dataset = openDataset(folder);
      return updateRecords(dataset, folder, record).finally(() => dataset.close());
    });
    if (doubted === 0) return null;
    return `${project}/${spider} has lost ${counted(doubted, 'page')} at once, so the site may be at fault; export --all marks them gone if they are still missing in two days`;
  } catch (error) {
    return `export --all will have the changes to ${project}/${spider} once that spider has started again: ${errorMessage(error)}`;
  }
}
