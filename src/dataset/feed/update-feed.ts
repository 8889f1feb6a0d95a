// The feed is brought up to date by whoever reads it, so that publishing a crawl never waits for it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { withLock } from '../../machine/file-lock.js';
import { workspacePath } from '../../model/workspace.js';
import { withdrawnUrls } from '../lost-pages.js';
import type { Dataset } from '../open-dataset.js';
import { itemsInFile } from '../queries/item-batches.js';
import { type PublishedCrawl, publishedAfter, unreadPages } from '../queries/published-crawls.js';
import { RecordFinder } from '../record/find-record.js';
import { type Backlog, backlogsIn, Faults, type FeedScope, type Progress, reading, stampOf } from './backlog.js';
import { ChangeWriter } from './change-writer.js';
import { type Feed, feedFolder } from './feed-file.js';
import { followRecords, linkRecords } from './follow-records.js';
import { type IdentityRules, takeItems } from './take-items.js';

export interface FeedNews {
  /** Why a spider could not be read. Its changes join the feed once it can. */
  readonly faults: Readonly<Record<string, string>>;
  readonly notes: readonly string[];
}

type Step = (writer: ChangeWriter, dataset: Dataset | null, rules: IdentityRules) => Promise<Partial<Progress>>;

/** A step's changes and its progress are one commit, so a kill loses or doubles nothing. */
function commit(feed: Feed, project: string, backlog: Backlog, step: Step): Promise<void> {
  return reading(backlog.folder, async (dataset) => {
    const rules = {
      idFields: JSON.parse(backlog.progress.idFields),
      finder: dataset?.prepare('SELECT 1 FROM records').get() ? new RecordFinder(dataset) : null,
      withdrawn: new Set(dataset ? withdrawnUrls(dataset) : []),
    };
    feed.exec('BEGIN IMMEDIATE');
    try {
      const writer = new ChangeWriter(feed, { project, spider: backlog.name });
      const progress = { ...backlog.progress, ...(await step(writer, dataset, rules)) };
      feed.prepare('REPLACE INTO spiders VALUES (:name, :idFields, :file, :recrawl, :stamp)').run(progress);
      feed.exec('COMMIT');
      backlog.progress = progress;
    } finally {
      if (feed.inTransaction) feed.exec('ROLLBACK');
    }
  });
}

function prepare({ name, startsOver, hasNewDataset }: Backlog): Step {
  return async (writer, dataset, rules) => {
    for (const item of startsOver ? writer.items('true') : []) writer.markGone(item, 'replaced', Date.now());
    if (hasNewDataset) writer.feed.prepare('UPDATE items SET record = NULL WHERE spider = ? AND record > 0').run(name);
    if (dataset) linkRecords(writer, dataset, rules);
    return hasNewDataset ? { recrawl: 0 } : {};
  };
}

function takeCrawl(path: string, { file, crawl, at, isComplete }: PublishedCrawl): Step {
  return async (writer, dataset, rules) => {
    const wasUnread = dataset && isComplete ? unreadPages(dataset, crawl) : null;
    const isGone = wasUnread ? (url: string | null): boolean => !wasUnread(url) : undefined;
    await takeItems(writer, rules, { read: () => itemsInFile(path), at, isGone });
    return { file };
  };
}

function finish(backlog: Backlog): Step {
  return async (writer, dataset, rules) => {
    const { folder, progress } = backlog;
    // Records that speak of a crawl which was published meanwhile must wait for its file.
    if (!dataset || publishedAfter(folder, dataset, progress.file).length > 0) return {};
    if (rules.finder || rules.withdrawn.size > 0) await followRecords(writer, dataset, rules, progress.recrawl);
    const recrawl = dataset.prepare<[], number | null>('SELECT max(id) FROM changes').pluck().get() ?? 0;
    return { recrawl, stamp: stampOf(dataset) };
  };
}

/** Takes in all that these spiders have published, oldest first. Any number of processes may call it at once. */
export async function updateFeed(feed: Feed, scope: FeedScope): Promise<FeedNews> {
  const { workspace, project } = scope;
  const faults = new Faults(scope);
  const notes: string[] = [];
  const behind = new Set((await backlogsIn(feed, scope, faults)).map(({ name }) => name));
  const take = (backlog: Backlog, step: Step): Promise<unknown> =>
    faults.unless(backlog.name, () => commit(feed, project, backlog, step));

  async function takeAll(): Promise<void> {
    const spiders = scope.spiders.filter(({ name }) => behind.has(name));
    const backlogs = await backlogsIn(feed, { ...scope, spiders }, faults);
    for (const backlog of backlogs) await take(backlog, prepare(backlog));
    const queue = backlogs.flatMap((backlog) => {
      let latest = 0;
      // A spider's own order holds, whatever the clock did.
      return backlog.crawls.map((crawl) => {
        latest = Math.max(latest, crawl.at);
        return { backlog, crawl, turn: latest };
      });
    });
    for (const { backlog, crawl } of queue.sort((one, other) => one.turn - other.turn)) {
      const path = join(backlog.folder, crawl.file);
      const isThere = existsSync(path);
      if (!isThere) notes.push(`${workspacePath(workspace, path)} was deleted before the change feed had read it`);
      await take(backlog, isThere ? takeCrawl(path, crawl) : async () => ({ file: crawl.file }));
    }
    for (const backlog of backlogs) await take(backlog, finish(backlog));
  }
  if (behind.size > 0) await withLock(join(feedFolder(workspace, project), 'feed.lock'), takeAll);
  return { faults: faults.bySpider, notes };
}
