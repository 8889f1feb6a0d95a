import type { Workspace } from '../../model/workspace.js';
import { quoted } from '../../spiders/problem.js';
import { liveJobsOf } from '../../store/live-jobs.js';
import { markPaused, putMarks } from '../../store/mark-records.js';
import type { Store } from '../../store/store.js';
import type { TaskRow } from '../../store/tables.js';
import { addTask, findTask } from '../../store/task-records.js';
import type { SpiderName } from '../../text/names.js';
import { awaitsAnswer, steerRun } from '../run/queue/queued-runs.js';
import { recordDeadRuns } from '../run/record/dead-runs.js';
import { CrawlerError } from './crawler-error.js';
import { blockingCrawl } from './crawler-state.js';
import { crawlerId } from './find-crawler.js';

export function requireTask(store: Store, name: SpiderName, id: string): TaskRow {
  const task = findTask(store, name, id);
  if (task) return task;
  throw new CrawlerError('not_found', `${crawlerId(name)} has no task ${quoted(id)}; old tasks go with the history`);
}

/** Read from the record of runs each time, so that no server need be up when a task ends. */
export function isPending(workspace: Workspace, store: Store, task: TaskRow): boolean {
  const { kind, project, spider, run, urls } = task;
  if (run === null) return urls !== null;
  recordDeadRuns(workspace, store);
  const job = liveJobsOf(store, project, spider).find((live) => live.run === run);
  if (job === undefined || kind === 'reindex') return job !== undefined;
  return awaitsAnswer(store, run);
}

/** Lasts between runs, and is passed on to a crawl that is under way. Returns a task's id. */
export function setPaused(workspace: Workspace, store: Store, name: SpiderName, paused: boolean): string {
  const { project, spider } = name;
  recordDeadRuns(workspace, store);
  return store.writeTransaction(() => {
    markPaused(store, project, spider, paused);
    const live = liveJobsOf(store, project, spider);
    for (const { run } of live) steerRun(store, run, { spider, action: paused ? 'pause' : 'unpause' });
    return addTask(store, name, paused ? 'pause' : 'run', { run: live[0]?.run });
  });
}

/** Lifts the block of a held crawl, which stays held. A crawl under way is stopped, and keeps its checkpoint. */
export function cancelReindex(workspace: Workspace, store: Store, task: TaskRow): void {
  const { project, spider, run } = task;
  const held = blockingCrawl(workspace, store, task);
  if (held?.run === run) putMarks(store, project, spider, { dismissedHold: held.heldAt });
  else if (run !== null && isPending(workspace, store, task)) steerRun(store, run, { spider, action: 'cancel' });
}
