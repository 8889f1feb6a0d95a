import type { HeldCrawl } from '../../model/held-crawl.js';
import type { Workspace } from '../../model/workspace.js';
import { maskSecrets } from '../../spiders/mask-secrets.js';
import type { JobRecord } from '../../store/job-records.js';
import { liveJobsOf } from '../../store/live-jobs.js';
import { marksOn } from '../../store/mark-records.js';
import { lastStartedJob } from '../../store/spider-jobs.js';
import type { Store } from '../../store/store.js';
import { addTask, reindexTaskOf } from '../../store/task-records.js';
import type { SpiderName } from '../../text/names.js';
import { heldCrawlOf } from '../operate/held-crawls.js';
import { recordDeadRuns } from '../run/record/dead-runs.js';
import { findCrawler } from './find-crawler.js';
import { type CrawlerConfig, configOf } from './patched-config.js';

/** Times are ISO 8601. */
export interface CrawlerState {
  readonly name: string;
  readonly createdAt: string;
  readonly updatedAt: string;
  /** Not paused. */
  readonly running: boolean;
  readonly reindexing: boolean;
  readonly blocked: boolean;
  readonly blockingError?: string;
  readonly blockingTaskId?: string;
  /** Algolia's spec and its clients spell this differently. */
  readonly lastReindexStartAt: string | null;
  readonly lastReindexStartedAt: string | null;
  readonly lastReindexEndedAt: string | null;
  /** The last valid one, while its file is faulty. */
  readonly config?: CrawlerConfig;
}

const iso = (time: number): string => new Date(time).toISOString();

/** The held crawl, unless its task has been cancelled. */
export function blockingCrawl(workspace: Workspace, store: Store, { project, spider }: SpiderName): HeldCrawl | null {
  const held = heldCrawlOf(workspace, project, spider);
  return held?.heldAt === marksOn(store, project, spider).dismissedHold ? null : held;
}

function blockOf(store: Store, held: HeldCrawl): Pick<CrawlerState, 'blockingError' | 'blockingTaskId'> {
  const { project, spider, run, detail } = held;
  const remedy = `publish it with crawlctl accept ${project} ${spider}, or cancel the blocking task`;
  return {
    blockingError: maskSecrets(`The crawl was held by its safety checks: ${detail}; ${remedy}`),
    // A crawl that cron started has had no task so far.
    blockingTaskId: reindexTaskOf(store, held, run) ?? addTask(store, held, 'reindex', { run }),
  };
}

function timesOf(job: JobRecord | undefined): { started: string | null; ended: string | null } {
  if (!job?.startedAt) return { started: null, ended: null };
  const ended = job.state === 'done' ? iso(job.startedAt + (job.seconds ?? 0) * 1000) : null;
  return { started: iso(job.startedAt), ended };
}

export async function crawlerState(
  workspace: Workspace,
  store: Store,
  name: SpiderName,
  withConfig: boolean,
): Promise<CrawlerState> {
  const { project, spider } = name;
  const { createdAt, updatedAt, definition } = await findCrawler(workspace, store, name);
  recordDeadRuns(workspace, store);
  const live = liveJobsOf(store, project, spider);
  const held = blockingCrawl(workspace, store, name);
  const { started, ended } = timesOf(lastStartedJob(store, project, spider));
  return {
    name: spider,
    createdAt: iso(createdAt),
    updatedAt: iso(updatedAt),
    running: !marksOn(store, project, spider).paused && !live.some(({ state }) => state === 'paused'),
    reindexing: live.length > 0,
    blocked: held !== null,
    ...(held && blockOf(store, held)),
    lastReindexStartAt: started,
    lastReindexStartedAt: started,
    lastReindexEndedAt: ended,
    ...(withConfig && { config: configOf(definition === null ? { name: spider } : JSON.parse(definition)) }),
  };
}
