import { existsSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { latestCrawl } from '../../dataset/crawls.js';
import type { Dataset } from '../../dataset/open-dataset.js';
import { type Effort, LIST_FED, listEffort, listTally, settledEntries } from '../../dataset/pages/list-results.js';
import { readDataset } from '../../dataset/queries/read-dataset.js';
import { explainStorageFault } from '../../errors/storage-fault.js';
import { errorMessage } from '../../errors/user-error.js';
import { emptyTally, type ListTally, listCheckpointsDir, settledIn } from '../../model/page-lists.js';
import type { FailedUrl } from '../../model/page-views.js';
import type { Workspace } from '../../model/workspace.js';
import { withoutPasswords } from '../../text/printable.js';
import type { ListJob } from './list-job.js';

export const SHOWN_FAILURES = 20;

export interface ListOutcome {
  readonly finished: boolean;
  readonly tally: ListTally;
  readonly effort: Effort;
  readonly failures: readonly FailedUrl[];
  readonly failedFile: string | null;
  readonly error: string | null;
}

export function checkpointFolder(workspace: Workspace, { project, definition }: ListJob): string {
  return join(listCheckpointsDir(workspace, project), definition.name);
}

/** Null while the job has no checkpoint of this run's. */
export function readCheckpoint<Result>(
  folder: string,
  run: string,
  read: (dataset: Dataset, crawl: number, isFed: boolean) => Result,
): Result | null {
  return readDataset(folder, (dataset) => {
    const crawl = latestCrawl(dataset);
    return crawl?.run === run ? read(dataset, crawl.id, crawl.templateCursors[0] === LIST_FED) : null;
  });
}

export function unstartedOutcome(size: number): ListOutcome {
  const effort = { requested: 0, requestedSince: 0, milliseconds: 0 };
  return {
    finished: false,
    tally: { ...emptyTally(), total: size },
    effort,
    failures: [],
    failedFile: null,
    error: null,
  };
}

/** Reads how a job ended. One that finished has its failed URLs written out, and only then loses its checkpoint. */
export function concludeList(
  workspace: Workspace,
  job: ListJob,
  run: string,
  size: number,
  since: number,
): ListOutcome {
  const folder = checkpointFolder(workspace, job);
  let outcome = unstartedOutcome(size);
  try {
    const failedUrls: string[] = [];
    outcome =
      readCheckpoint(folder, run, (dataset, crawl, isFed): ListOutcome => {
        const counted = listTally(dataset, crawl);
        const tally = isFed ? counted : { ...counted, total: Math.max(counted.total, size) };
        const failures: FailedUrl[] = [];
        for (const { url, reason } of settledEntries(dataset, crawl, 'failed')) {
          if (failedUrls.push(`${url}\n`) <= SHOWN_FAILURES) failures.push({ url: withoutPasswords(url), reason });
        }
        const finished = isFed && settledIn(tally) === tally.total;
        return { ...outcome, finished, tally, failures, effort: listEffort(dataset, crawl, since) };
      }) ?? outcome;
    if (!outcome.finished) return outcome;
    const { failedFile } = job;
    // A file from an earlier batch would name URLs that may be stored by now.
    if (failedFile !== undefined && (failedUrls.length > 0 || existsSync(failedFile))) {
      writeFailed(failedFile, failedUrls.join(''));
      if (failedUrls.length > 0) outcome = { ...outcome, failedFile };
    }
    rmSync(folder, { recursive: true, force: true });
    return outcome;
  } catch (error) {
    return { ...outcome, error: errorMessage(explainStorageFault(error, folder)) };
  }
}

function writeFailed(file: string, text: string): void {
  try {
    // Renaming over a device, such as /dev/null, would replace it.
    if (statSync(file, { throwIfNoEntry: false })?.isFile() === false) writeFileSync(file, text);
    else writeFileAtomic.sync(file, text);
  } catch (error) {
    throw explainStorageFault(Object.assign(error as Error, { path: file }), file);
  }
}
