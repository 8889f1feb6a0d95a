import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type CrawlEntry, crawlHistory } from '../../dataset/queries/crawl-history.js';
import { readDataset } from '../../dataset/queries/read-dataset.js';
import type { CrawlSummary, CrawlView } from '../../model/crawl-views.js';
import { spiderDataDir, type Workspace, workspacePath } from '../../model/workspace.js';
import { describeHold, holdDetail } from '../../publish/checks/wording.js';
import { commandOutputFile } from '../run/plan/job-maker.js';

export interface FoundCrawl {
  readonly view: CrawlView;
  /** The folder of its dataset, and its row there. A command's unpublished output has no row. */
  readonly folder: string;
  readonly entry: CrawlEntry | null;
  /** Where its items were put, which may have been deleted since. */
  readonly file: string | null;
}

interface Spider {
  readonly workspace: Workspace;
  readonly project: string;
  readonly spider: string;
}

function recorded({ workspace, project, spider }: Spider, folder: string, trial: boolean): FoundCrawl[] {
  return (readDataset(folder, crawlHistory) ?? []).map((entry) => {
    const { id, state, run, hold } = entry;
    const name = state === 'trial' ? 'items.jsonl' : entry.file;
    const file = name && join(folder, name);
    const crawl: CrawlSummary = {
      id: trial ? null : id,
      state: state === 'crawling' || state === 'publishing' || state === 'holding' ? 'unfinished' : state,
      trial,
      run,
      startedAt: new Date(entry.startedAt).toISOString(),
      updatedAt: new Date(entry.savedAt).toISOString(),
      counts: JSON.parse(entry.counts ?? 'null'),
      changes: JSON.parse(entry.changes ?? 'null'),
      failure: state === 'held' && hold ? holdDetail(JSON.parse(hold), project, spider) : entry.failure,
      file: file && workspacePath(workspace, file),
    };
    const isTurnedDown = state === 'held' && hold && file && !existsSync(file);
    const fate = isTurnedDown && {
      state: 'discarded' as const,
      failure: `it was held, and turned down by deleting its file: ${describeHold(JSON.parse(hold))}`,
    };
    return { view: { project, spider, crawl: { ...crawl, ...fate } }, folder, entry, file };
  });
}

/** A command's items that no dataset knows of. */
function loose({ workspace, project, spider }: Spider, file: string, state: 'trial' | 'unpublished'): FoundCrawl[] {
  const time = statSync(file, { throwIfNoEntry: false })?.mtime.toISOString();
  if (time === undefined) return [];
  const crawl: CrawlSummary = {
    id: null,
    state,
    trial: state === 'trial',
    run: null,
    startedAt: time,
    updatedAt: time,
    counts: null,
    changes: null,
    failure: null,
    file: workspacePath(workspace, file),
  };
  return [{ view: { project, spider, crawl }, folder: spiderDataDir(workspace, project, spider), entry: null, file }];
}

/** A spider's crawls, its trial among them, the newest first. */
export function crawlsOf(workspace: Workspace, project: string, spider: string): FoundCrawl[] {
  const owner = { workspace, project, spider };
  const folder = spiderDataDir(workspace, project, spider);
  const crawls = recorded(owner, folder, false);
  const trials = recorded(owner, join(folder, 'trial'), true);
  const others = [
    ...(trials.length > 0 ? trials : loose(owner, join(folder, 'trial', 'items.jsonl'), 'trial')),
    ...loose(owner, commandOutputFile(workspace, project, { spider, incremental: false }, {}), 'unpublished'),
  ];
  for (const other of others) {
    const older = crawls.findIndex(({ view }) => view.crawl.updatedAt < other.view.crawl.updatedAt);
    crawls.splice(older < 0 ? crawls.length : older, 0, other);
  }
  return crawls;
}
