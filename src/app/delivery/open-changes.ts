import { bytesBehind, type FeedScope } from '../../dataset/feed/backlog.js';
import { openFeed } from '../../dataset/feed/feed-file.js';
import { changesAfter, numberOfCursor, type PageSize, type StoredChange } from '../../dataset/feed/read-changes.js';
import { type FeedNews, updateFeed } from '../../dataset/feed/update-feed.js';
import { UserError } from '../../errors/user-error.js';
import { MB } from '../../model/units.js';
import type { Workspace } from '../../model/workspace.js';
import type { Store } from '../../store/store.js';
import { checkedName } from '../../text/names.js';
import { syncFiles } from '../definitions/sync-files.js';
import { crawledSpiders, existingProject, NoCrawlError, whyNoCrawl } from '../inspect/crawled-spiders.js';
import { askDeliverer } from './ask-deliverer.js';
import { withDestinations } from './plan-delivery.js';

/** Up to here the work takes less time than a process needs to start. */
const MOST_BYTES_IN_PLACE = 2 * MB;

export interface ChangesRequest {
  readonly project: string;
  /** None is all. */
  readonly spiders: readonly string[];
  readonly after?: string | undefined;
}

export interface ChangeReader {
  readonly project: string;
  /** Spiders that could not be read, and files that were deleted unread. */
  readonly warnings: readonly string[];
  /** The changes after those that it has given. Empty at the end. */
  next(size: PageSize): StoredChange[];
  close(): void;
}

async function spidersAskedFor(
  workspace: Workspace,
  store: Store,
  project: string,
  typed: readonly string[],
): Promise<string[]> {
  const crawled = crawledSpiders(workspace, project);
  const names = [...new Set(typed.map((name) => checkedName('spider', name)))];
  for (const name of names.filter((one) => !crawled.includes(one))) {
    const error = await whyNoCrawl(workspace, store, project, name);
    if (!(error instanceof NoCrawlError)) throw error;
  }
  return names.length > 0 ? names : crawled;
}

/** Brings the project's feed up to date, and opens it at the cursor. */
export async function openChanges(workspace: Workspace, store: Store, request: ChangesRequest): Promise<ChangeReader> {
  const project = await existingProject(workspace, store, request.project);
  await syncFiles(workspace, store, project);
  const names = await spidersAskedFor(workspace, store, project, request.spiders);
  const crawled = new Set(crawledSpiders(workspace, project));
  const spiders = withDestinations(
    workspace,
    store,
    project,
    {},
    names.filter((name) => crawled.has(name)),
  );
  const scope: FeedScope = { workspace, project, spiders };
  const feed = openFeed(workspace, project);
  try {
    // A script's first call has no cursor to put in its variable.
    const cursor = request.after?.trim() || null;
    const start = cursor === null ? 0 : numberOfCursor(feed, cursor);
    if (start === null) {
      const causes = "it is another project's or workspace's, or the feed was deleted or restored since";
      throw new UserError(
        `the cursor is not from the changes of ${project}: ${causes}; read from the start, without it`,
      );
    }
    const isLarge = (await bytesBehind(feed, scope)) > MOST_BYTES_IN_PLACE;
    const { faults, notes } = await (isLarge ? askDeliverer<FeedNews>({ update: scope }) : updateFeed(feed, scope));
    const unread = Object.entries(faults).map(
      ([spider, fault]) => `the newest changes of ${spider} must wait: ${fault}`,
    );
    let after = start;
    return {
      project,
      warnings: [...unread, ...notes],
      next(size) {
        const changes = changesAfter(feed, request.spiders.length > 0 ? names : null, after, size);
        after = changes.at(-1)?.number ?? after;
        return changes;
      },
      close: () => void feed.close(),
    };
  } catch (error) {
    feed.close();
    throw error;
  }
}
