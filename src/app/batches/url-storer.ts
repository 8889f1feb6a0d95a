import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { identityOf } from '../../crawl/batch/list-page.js';
import { type SettledEntry, settledEntries } from '../../dataset/pages/list-results.js';
import { errorMessage, UserError } from '../../errors/user-error.js';
import type { Labels } from '../../model/page-lists.js';
import type { Workspace } from '../../model/workspace.js';
import type { Store } from '../../store/store.js';
import { withoutLogin } from '../../text/web-url.js';
import { readProjectConfig } from '../definitions/project-config.js';
import { type ListJob, listDefinition } from './list-job.js';
import { checkpointFolder, readCheckpoint } from './list-outcome.js';
import { parsePolicy, parseTags, parseWebUrl } from './page-options.js';
import { DEFAULT_PROJECT } from './page-projects.js';
import { type StagedLists, withStagedLists } from './staged-lists.js';
import { type LiveLists, SILENT_LISTENER, startLists } from './start-lists.js';

/** Calls that arrive this close together share a crawler. */
const GATHER_MS = 25;
const LOOK_EVERY_MS = 250;
const MAX_CRAWLERS = 3;
const MAX_WAITING = 1000;
const STOPPING = 'the server is stopping';

/** As a client typed it. Tags are separated by commas. */
export interface StoreRequest {
  readonly url: string;
  readonly policy?: string | undefined;
  readonly tags?: string | undefined;
}

export type StoreReply =
  | { readonly success: true; readonly url: string; readonly title: string | null }
  | { readonly success: false; readonly error: string };

/** All the callers who wait for one page. */
interface PendingUrl {
  readonly url: string;
  readonly labels: Labels;
  readonly replies: readonly ((reply: StoreReply) => void)[];
}

/** Stores single URLs for many callers at once. Those who wait at the same time share one supervised job. */
export class UrlStorer {
  readonly #workspace: Workspace;
  readonly #store: Store;
  readonly #allowPrivate: boolean;
  readonly #rounds = new Set<Promise<void>>();
  readonly #live = new Set<LiveLists>();
  #waiting = new Map<string, PendingUrl>();
  #timer: NodeJS.Timeout | undefined;
  #isClosed = false;

  /** Without `allowPrivate`, private addresses are refused whatever the project's settings say. */
  constructor(workspace: Workspace, store: Store, options: { readonly allowPrivate: boolean }) {
    this.#workspace = workspace;
    this.#store = store;
    this.#allowPrivate = options.allowPrivate;
  }

  /** Never rejects. A success is on disk. */
  store(request: StoreRequest): Promise<StoreReply> {
    return new Promise<StoreReply>((reply) => this.#enqueue(request, reply)).catch((error) =>
      failed(errorMessage(error)),
    );
  }

  /** Answers every caller, and resolves when no crawler is left. */
  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    answerAll(this.#waiting, STOPPING);
    for (const live of this.#live) live.interrupt('SIGTERM');
    await Promise.all(this.#rounds);
  }

  #enqueue(request: StoreRequest, reply: (reply: StoreReply) => void): void {
    const url = parseWebUrl(request.url, 'url');
    const tags = parseTags(request.tags ?? '', 'tags');
    const policy = request.policy ? parsePolicy(request.policy, 'retention_policy') : null;
    if (this.#isClosed) throw new UserError(STOPPING);
    if (this.#waiting.size >= MAX_WAITING)
      throw new UserError(`${MAX_WAITING} URLs are waiting already; try again later`);
    const { labels, replies = [] } = this.#waiting.get(identityOf(url)) ?? {};
    this.#waiting.set(identityOf(url), {
      url,
      labels: { tags: [...new Set([...(labels?.tags ?? []), ...tags])], policy: policy ?? labels?.policy ?? null },
      replies: [...replies, reply],
    });
    this.#timer ??= setTimeout(() => this.#startRound(), GATHER_MS);
  }

  #startRound(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#waiting.size === 0 || this.#rounds.size >= MAX_CRAWLERS) return;
    const pending = this.#waiting;
    this.#waiting = new Map();
    const round: Promise<void> = withStagedLists(this.#workspace, (lists) => this.#fetch(lists, pending))
      .catch(errorMessage)
      .then((why) => {
        answerAll(pending, why);
        this.#rounds.delete(round);
        this.#startRound();
      });
    this.#rounds.add(round);
  }

  /** Answers each request as its page is saved, and returns what to tell any that is left. */
  async #fetch(lists: StagedLists, pending: Map<string, PendingUrl>): Promise<string> {
    const job = await this.#stage(lists, pending);
    const folder = checkpointFolder(this.#workspace, job);
    const look = (): void => answerSettled(folder, live.runs[0] ?? '', pending);
    const listener = { ...SILENT_LISTENER, event: look };
    const live = await startLists(this.#workspace, this.#store, { lists, jobs: [job] }, listener);
    const timer = setInterval(look, LOOK_EVERY_MS);
    this.#live.add(live);
    if (this.#isClosed) live.interrupt('SIGTERM');
    try {
      const { jobs, errors } = await live.finished;
      return this.#isClosed ? STOPPING : (errors[0] ?? jobs[0]?.detail ?? 'the crawler was stopped');
    } finally {
      clearInterval(timer);
      this.#live.delete(live);
      rmSync(folder, { recursive: true, force: true });
    }
  }

  async #stage(lists: StagedLists, pending: Map<string, PendingUrl>): Promise<ListJob> {
    const name = `store-${randomBytes(4).toString('hex')}`;
    for (const { url, labels } of pending.values()) lists.add(name, { url, labels, trusted: this.#allowPrivate });
    const { config } = await readProjectConfig(this.#workspace, DEFAULT_PROJECT);
    // Templates would exempt their own hosts from the guard.
    const guard = this.#allowPrivate
      ? {}
      : { ALLOW_PRIVATE_ADDRESSES: false, GENERATED_URLS: [], PAGINATED_LISTINGS: [] };
    const order = { name, key: name, spider: null, languages: [], api: null };
    return { project: DEFAULT_PROJECT, definition: listDefinition(name, config, {}, guard), order };
  }
}

function failed(error: string): StoreReply {
  return { success: false, error };
}

function answerAll(pending: Map<string, PendingUrl>, error: string): void {
  for (const { replies } of pending.values()) for (const reply of replies) reply(failed(error));
  pending.clear();
}

function answerSettled(folder: string, run: string, pending: Map<string, PendingUrl>): void {
  let settled: SettledEntry[] | null = null;
  try {
    settled = readCheckpoint(folder, run, (dataset, crawl) => [...settledEntries(dataset, crawl)]);
  } catch {
    // The crawler may be creating it. A fault that lasts is in the job's report.
  }
  for (const { url, result, title, reason } of settled ?? []) {
    const answer: StoreReply =
      result === 'failed' ? failed(reason ?? result) : { success: true, url: withoutLogin(url), title };
    for (const reply of pending.get(identityOf(url))?.replies ?? []) reply(answer);
    pending.delete(identityOf(url));
  }
}
