// What the spiders have published that the feed lacks.
import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { explainStorageFault } from '../../errors/storage-fault.js';
import { UserError } from '../../errors/user-error.js';
import { spiderDataDir, type Workspace } from '../../model/workspace.js';
import { LAST_PUBLISHED } from '../crawls.js';
import { withdrawnUrls } from '../lost-pages.js';
import { type Dataset, datasetFile, openForReading } from '../open-dataset.js';
import { crawlOfFile, type PublishedCrawl, publishedAfter } from '../queries/published-crawls.js';
import type { Feed } from './feed-file.js';

export interface FeedSpider {
  readonly name: string;
  /** Absent for a spider that is no longer defined, which keeps the ones that it had. */
  readonly idFields?: readonly string[] | undefined;
}

export interface FeedScope {
  readonly workspace: Workspace;
  readonly project: string;
  readonly spiders: readonly FeedSpider[];
}

export interface Progress {
  readonly name: string;
  readonly idFields: string;
  readonly file: string | null;
  readonly recrawl: number;
  readonly stamp: string | null;
}

export interface Backlog {
  readonly name: string;
  readonly folder: string;
  readonly crawls: readonly PublishedCrawl[];
  progress: Progress;
  /** Other `idFields` make other items of the same files. */
  readonly startsOver: boolean;
  /** Its crawl.db is not the one that the feed knows, so the same number may stand for another record. */
  readonly hasNewDataset: boolean;
}

const STAMP = `SELECT ${LAST_PUBLISHED}, (SELECT max(id) FROM changes),
  (SELECT max(id) FROM records), cleaning, recrawls FROM memory`;

export function stampOf(dataset: Dataset): string {
  const facts = [dataset.prepare(STAMP).raw().get(), withdrawnUrls(dataset)];
  return createHash('sha256').update(JSON.stringify(facts)).digest('base64url');
}

/** `work` sees one moment of crawl.db. */
export async function reading<Result>(
  folder: string,
  work: (dataset: Dataset | null) => Result,
): Promise<Awaited<Result>> {
  const dataset = openForReading(folder);
  try {
    dataset?.exec('BEGIN');
    return await work(dataset);
  } finally {
    dataset?.close();
  }
}

function backlogOf(feed: Feed, { workspace, project }: FeedScope, spider: FeedSpider): Promise<Backlog | null> {
  const { name } = spider;
  const folder = spiderDataDir(workspace, project, name);
  const sql = 'SELECT name, id_fields AS idFields, file, recrawl, stamp FROM spiders WHERE name = ?';
  const stored = feed.prepare<[string], Progress>(sql).get(name);
  const idFields = spider.idFields ? JSON.stringify(spider.idFields) : (stored?.idFields ?? '[]');
  const startsOver = stored !== undefined && stored.idFields !== idFields;
  const progress = stored && !startsOver ? stored : { name, idFields, file: null, recrawl: 0, stamp: null };
  return reading(folder, (dataset) => {
    const crawls = publishedAfter(folder, dataset, progress.file);
    if (!startsOver && crawls.length === 0 && (!dataset || stampOf(dataset) === progress.stamp)) return null;
    const hasNewDataset = progress.file !== null && !crawlOfFile(dataset, progress.file);
    return { name, folder, crawls, progress, startsOver, hasNewDataset };
  });
}

/** One spider's fault stops no other. */
export class Faults {
  readonly bySpider: Record<string, string> = Object.create(null);
  readonly #scope: FeedScope;

  constructor(scope: FeedScope) {
    this.#scope = scope;
  }

  async unless<Result>(spider: string, work: () => Promise<Result>): Promise<Result | null> {
    if (spider in this.bySpider) return null;
    try {
      return await work();
    } catch (thrown) {
      const error = explainStorageFault(thrown, join(this.#scope.workspace.dataDir, this.#scope.project));
      if (!(error instanceof UserError)) throw error;
      this.bySpider[spider] = error.message;
      return null;
    }
  }
}

export async function backlogsIn(feed: Feed, scope: FeedScope, faults: Faults): Promise<Backlog[]> {
  const backlogs: Backlog[] = [];
  for (const spider of scope.spiders) {
    const backlog = await faults.unless(spider.name, () => backlogOf(feed, scope, spider));
    if (backlog) backlogs.push(backlog);
  }
  return backlogs;
}

/** How much `updateFeed` would have to read. */
export async function bytesBehind(feed: Feed, scope: FeedScope): Promise<number> {
  const files = (await backlogsIn(feed, scope, new Faults(scope))).flatMap(({ folder, crawls }) => [
    datasetFile(folder),
    ...crawls.map(({ file }) => join(folder, file)),
  ]);
  return files.reduce((bytes, file) => bytes + (statSync(file, { throwIfNoEntry: false })?.size ?? 0), 0);
}
