import { rmSync } from 'node:fs';
import { errorMessage } from '../../errors/user-error.js';
import type { Workspace } from '../../model/workspace.js';
import { withProjectDefaults } from '../../spiders/project-defaults.js';
import { marksOn } from '../../store/mark-records.js';
import { jobsInSlots } from '../../store/start-records.js';
import type { Store } from '../../store/store.js';
import { findTask, openUrlTasks, updateTask } from '../../store/task-records.js';
import type { SpiderName } from '../../text/names.js';
import { type ListJob, spiderListDefinition } from '../batches/list-job.js';
import { checkpointFolder } from '../batches/list-outcome.js';
import { tidyTags } from '../batches/page-options.js';
import { type StagedLists, withStagedLists } from '../batches/staged-lists.js';
import { type LiveLists, SILENT_LISTENER, startLists } from '../batches/start-lists.js';
import { planStart, slotsFor } from '../run/queue/plan-start.js';
import { checkPublicUrls, crawlerId, definedCrawler } from './find-crawler.js';

const MAX_AT_ONCE = 3;
const LOOK_EVERY_MS = 5000;

type Task = SpiderName & { readonly id: string };

export interface UrlTaskOptions {
  readonly allowPrivate: boolean;
  /** Told of a task that has failed. */
  readonly warn: (message: string) => void;
}

/** Works off the stored tasks that crawl single URLs, one at a time for each spider. A restart continues them. */
export class UrlTasks {
  readonly #workspace: Workspace;
  readonly #store: Store;
  readonly #options: UrlTaskOptions;
  /** By crawler. */
  readonly #working = new Map<string, Promise<void>>();
  /** By task. */
  readonly #live = new Map<string, LiveLists>();
  #timer: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(workspace: Workspace, store: Store, options: UrlTaskOptions) {
    this.#workspace = workspace;
    this.#store = store;
    this.#options = options;
  }

  /** Starts what can start, and looks again for as long as any task is open. */
  advance(): void {
    clearTimeout(this.#timer);
    if (this.#isClosed) return;
    const open = openUrlTasks(this.#store);
    for (const task of open) {
      const id = crawlerId(task);
      if (this.#working.size >= MAX_AT_ONCE) break;
      if (this.#working.has(id) || marksOn(this.#store, task.project, task.spider).paused) continue;
      this.#working.set(id, this.#work(task, this.#working.size));
    }
    if (open.length > 0) this.#advanceIn(LOOK_EVERY_MS);
  }

  cancel(id: string): void {
    updateTask(this.#store, id, { urls: null });
    this.#live.get(id)?.interrupt('SIGTERM');
  }

  /** Leaves unfinished tasks open, with their checkpoints. */
  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    for (const live of this.#live.values()) live.interrupt('SIGTERM');
    await Promise.all(this.#working.values());
  }

  #advanceIn(milliseconds: number): void {
    clearTimeout(this.#timer);
    if (this.#isClosed) return;
    this.#timer = setTimeout(() => {
      try {
        this.advance();
      } catch (error) {
        this.#options.warn(`The tasks could not be read: ${errorMessage(error)}`);
        this.#advanceIn(LOOK_EVERY_MS);
      }
    }, milliseconds);
  }

  async #work(task: Task, ahead: number): Promise<void> {
    const warn = (error: unknown): true => {
      this.#options.warn(`Task ${task.id} of ${crawlerId(task)} failed: ${errorMessage(error)}`);
      return true;
    };
    const mayStart = ahead === 0 || (await this.#hasRoom(task, ahead).catch(() => false));
    const isOver =
      mayStart && (await withStagedLists(this.#workspace, (lists) => this.#crawl(task, lists)).catch(warn));
    this.#working.delete(crawlerId(task));
    try {
      if (isOver) updateTask(this.#store, task.id, { urls: null });
      this.#advanceIn(isOver ? 0 : LOOK_EVERY_MS);
    } catch (error) {
      warn(error);
    }
  }

  /** Like a run, the tasks may always have one job, and more only within the budget. */
  async #hasRoom({ project, spider }: Task, ahead: number): Promise<boolean> {
    const plan = await planStart(this.#workspace, this.#store, { project, spiders: [spider] }, Date.now());
    const own = [...this.#live.values()].flatMap(({ runs }) => runs);
    return ahead + jobsInSlots(this.#store).filter(({ run }) => !own.includes(run)).length < slotsFor(plan);
  }

  #urlsOf(task: Task): string[] {
    return JSON.parse(findTask(this.#store, task, task.id)?.urls ?? '[]');
  }

  /** False if the task is to be taken up again: the server is stopping, or another server has it. */
  async #crawl(task: Task, lists: StagedLists): Promise<boolean> {
    const job = await this.#stage(task, lists);
    if (lists.sizeOf(job.order.name) === 0) return true;
    const live = await startLists(this.#workspace, this.#store, { lists, jobs: [job] }, SILENT_LISTENER);
    this.#live.set(task.id, live);
    if (this.#isClosed || this.#urlsOf(task).length === 0) live.interrupt('SIGTERM');
    const report = await live.finished.finally(() => this.#live.delete(task.id));
    const [result] = report.jobs;
    if (!report.finished && (this.#isClosed || result?.reason === 'already-running')) return false;
    rmSync(checkpointFolder(this.#workspace, job), { recursive: true, force: true });
    if (result?.outcome === 'failed') throw new Error(`${result.detail}; see ${result.log}`);
    return true;
  }

  async #stage(task: Task, lists: StagedLists): Promise<ListJob> {
    const { allowPrivate } = this.#options;
    const crawler = await definedCrawler(this.#workspace, this.#store, task);
    const urls = this.#urlsOf(task);
    // The server may have been restarted without --allow-private.
    if (!allowPrivate) checkPublicUrls(crawler, urls);
    const name = `urls-${task.id}`;
    const labels = { tags: tidyTags(crawler.definition.tags ?? []), policy: null };
    for (const url of urls) lists.add(name, { url, labels, trusted: false });
    const plain = spiderListDefinition(name, withProjectDefaults(crawler.definition, crawler.defaults), {});
    const settings = { ...plain.settings, ...(allowPrivate && { ALLOW_PRIVATE_ADDRESSES: true }) };
    const order = { name, key: name, spider: task.spider, languages: [], api: null };
    return { project: task.project, definition: { ...plain, settings }, order };
  }
}
