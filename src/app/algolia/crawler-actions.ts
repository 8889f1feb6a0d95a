import type { Workspace } from '../../model/workspace.js';
import { liveJobsOf } from '../../store/live-jobs.js';
import { marksOn } from '../../store/mark-records.js';
import type { Store } from '../../store/store.js';
import { addTask, openUrlTasks } from '../../store/task-records.js';
import type { SpiderName } from '../../text/names.js';
import { parseWebUrl } from '../batches/page-options.js';
import { editSpiders } from '../definitions/edit-spiders.js';
import { inTurn } from '../definitions/guard/turns.js';
import type { StartQueue } from '../run/queue/start-queue.js';
import { recordDeadRuns } from '../run/record/dead-runs.js';
import { CrawlerError } from './crawler-error.js';
import { checkPublicUrls, crawlerId, type DefinedCrawler, definedCrawler, findCrawler } from './find-crawler.js';
import { type ConfigPatch, patchedConfig } from './patched-config.js';
import { cancelReindex, requireTask, setPaused } from './tasks.js';
import { type UrlTaskOptions, UrlTasks } from './url-tasks.js';

const MAX_OPEN_URL_TASKS = 1000;
const MAX_EXTRA_URLS = 9999;

/** What changes a crawler. Each action but `cancel` resolves to a task's id. */
export class CrawlerActions {
  readonly urlTasks: UrlTasks;
  readonly #workspace: Workspace;
  readonly #store: Store;
  readonly #queue: StartQueue;
  readonly #allowPrivate: boolean;

  constructor(workspace: Workspace, store: Store, queue: StartQueue, options: UrlTaskOptions) {
    this.#queue = queue;
    this.#workspace = workspace;
    this.#store = store;
    this.#allowPrivate = options.allowPrivate;
    this.urlTasks = new UrlTasks(workspace, store, options);
  }

  /** Joins a crawl that is under way or queued, whoever started it. */
  reindex(name: SpiderName): Promise<string> {
    return inTurn(this.#store, name, async () => {
      const { project, spider } = await this.#unpaused(name);
      recordDeadRuns(this.#workspace, this.#store);
      const [live] = liveJobsOf(this.#store, project, spider);
      if (live) return addTask(this.#store, name, 'reindex', { run: live.run });
      const start = await this.#queue.add({ project, spiders: [spider] });
      if (start.run === null) throw new CrawlerError('cannot_crawl', start.reason);
      return addTask(this.#store, name, 'reindex', { run: start.run });
    });
  }

  setPaused(name: SpiderName, paused: boolean): Promise<string> {
    return inTurn(this.#store, name, async () => {
      await findCrawler(this.#workspace, this.#store, name);
      const task = setPaused(this.#workspace, this.#store, name, paused);
      this.urlTasks.advance();
      return task;
    });
  }

  patch(name: SpiderName, patch: ConfigPatch): Promise<string> {
    return inTurn(this.#store, name, async () => {
      await this.#apply(await definedCrawler(this.#workspace, this.#store, name), patch);
      return addTask(this.#store, name, 'config');
    });
  }

  crawlUrls(name: SpiderName, typed: readonly string[], save: boolean): Promise<string> {
    return inTurn(this.#store, name, async () => {
      const crawler = await this.#unpaused(name);
      const urls = typed.map((url, index) => parseWebUrl(url, `urls[${index}]`));
      if (crawler.isAddition || (crawler.definition.command ?? crawler.defaults.command) !== undefined) {
        throw new CrawlerError('cannot_crawl', 'a command of its own crawls it, which takes no URLs; reindex it');
      }
      if (!this.#allowPrivate) checkPublicUrls(crawler, urls);
      if (openUrlTasks(this.#store).length >= MAX_OPEN_URL_TASKS) {
        throw new CrawlerError('too_many_tasks', `${MAX_OPEN_URL_TASKS} tasks are waiting already; try again later`);
      }
      if (save) await this.#save(crawler, typed);
      const task = addTask(this.#store, name, 'crawl-urls', { urls: JSON.stringify(urls) });
      this.urlTasks.advance();
      return task;
    });
  }

  cancel(name: SpiderName, id: string): void {
    const task = requireTask(this.#store, name, id);
    if (task.kind === 'crawl-urls') this.urlTasks.cancel(id);
    if (task.kind === 'reindex') cancelReindex(this.#workspace, this.#store, task);
  }

  async #save(crawler: DefinedCrawler, urls: readonly string[]): Promise<void> {
    const extraUrls = [...new Set([...(crawler.definition.extraUrls ?? []), ...urls.map((url) => url.trim())])];
    if (extraUrls.length > MAX_EXTRA_URLS) {
      throw new CrawlerError('invalid_config', `extraUrls would have over ${MAX_EXTRA_URLS} URLs; remove some first`);
    }
    await this.#apply(crawler, { extraUrls });
  }

  async #apply(crawler: DefinedCrawler, patch: ConfigPatch): Promise<void> {
    const { changes } = patchedConfig(crawler, patch, this.#allowPrivate);
    if (changes.length > 0) await editSpiders(this.#workspace, this.#store, crawler.project, [crawler.spider], changes);
  }

  async #unpaused(name: SpiderName): Promise<DefinedCrawler> {
    const crawler = await definedCrawler(this.#workspace, this.#store, name);
    if (!marksOn(this.#store, name.project, name.spider).paused) return crawler;
    throw new CrawlerError('crawler_paused', `${crawlerId(name)} is paused; POST to its /run first`);
  }
}
