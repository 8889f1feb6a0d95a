import { archiveFolder, begunAt, warcNames } from '../../dataset/archive/warc-files.js';
import { lastRecrawledChange, latestCrawl, newestLiveCrawl } from '../../dataset/crawls.js';
import { readDataset } from '../../dataset/queries/read-dataset.js';
import { UserError } from '../../errors/user-error.js';
import { spiderDataDir, type Workspace } from '../../model/workspace.js';
import type { Store } from '../../store/store.js';
import type { SpiderName } from '../../text/names.js';
import { localTime } from '../../text/wording.js';
import { findCrawl } from '../inspect/find-crawl.js';

export interface ReplayRequest extends SpiderName {
  readonly isTrial: boolean;
  /** Give up an unfinished crawl. */
  readonly fresh: boolean;
}

/** Throws for a replay that has nothing to read, or would do harm. No run has begun, so none counts as failed. */
export async function checkReplay(workspace: Workspace, store: Store, request: ReplayRequest): Promise<void> {
  const { project, spider } = (await findCrawl(workspace, store, request)).found.view;
  const folder = spiderDataDir(workspace, project, spider);
  const name = `${project}/${spider}`;
  const newest = warcNames(archiveFolder(folder)).at(-1);
  if (newest === undefined) {
    const remedy = `crawlctl set ${project} ${spider} settings.ARCHIVE=true keeps one from the next crawl on`;
    throw new UserError(`${name} has no archive; ${remedy}, if the built-in crawler runs it on this machine`);
  }
  if (request.isTrial) return;
  const { latest, published, recrawledAt } =
    readDataset(folder, (dataset) => ({
      latest: latestCrawl(dataset),
      published: newestLiveCrawl(dataset),
      recrawledAt: lastRecrawledChange(dataset),
    })) ?? {};
  if (latest?.state === 'crawling' && latest.archivedSince === null && !request.fresh) {
    throw new UserError(`${name} has an unfinished crawl; finish it first, or give it up with --fresh`);
  }
  if (!published || published.counts?.incremental) return;
  const [kind, at] =
    recrawledAt && recrawledAt > published.startedAt ? ['recrawl', recrawledAt] : ['crawl', published.startedAt];
  if (at > begunAt(newest)) {
    const cause = `its ${kind} of ${localTime(at)} was not archived, so a replay would publish older pages`;
    throw new UserError(`${name}: ${cause}; crawl it again with ARCHIVE, or try it with --limit`);
  }
}
