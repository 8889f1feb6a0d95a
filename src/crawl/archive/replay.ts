// A replay is a crawl whose answers come from the archive. It opens no connection, and looks up no name.
import { setImmediate as nextLoopTurn } from 'node:timers/promises';
import { Archive } from '../../dataset/archive/archive.js';
import type { ArchivedRequest } from '../../dataset/archive/archive-index.js';
import { archiveFolder } from '../../dataset/archive/warc-files.js';
import { type PageOutcome, type QueuedPage, UNARCHIVED_REASON } from '../../dataset/page.js';
import type { PageRecord } from '../../dataset/record/records.js';
import type { CrawlOrder } from '../../model/crawl-messages.js';
import type { Settings } from '../../model/definition.js';
import { spiderDataDir } from '../../model/workspace.js';
import { counted } from '../../text/wording.js';
import { ABORTED, failure } from '../fetch/failure.js';
import type { Fetcher, FetchRequest } from '../fetch/fetcher.js';
import { PublishedItems } from './published-items.js';
import { WithheldSecrets } from './withheld-secrets.js';

/** There is no site to be gentle with, or to log in to. */
const OFFLINE: Settings = {
  DOWNLOAD_DELAY: 0,
  MAX_PAGES_PER_SECOND: 0,
  MAX_CRAWL_DELAY: 0,
  AUTOTHROTTLE_ENABLED: false,
  RATE_LIMIT_BY: 'host',
  RETRY_TIMES: 0,
  SESSION: undefined,
  SESSION_EXPIRED_SIGNAL: undefined,
};
/** An incremental spider's limits are for one night, and its archive holds many. */
const UNLIMITED: Settings = { CLOSESPIDER_PAGECOUNT: 0, CLOSESPIDER_ITEMCOUNT: 0 };
const NO_ROBOTS = { status: 404, headers: {}, body: Buffer.alloc(0) };

export class Replay implements Fetcher {
  readonly capacity: number = Number.POSITIVE_INFINITY;
  /** With the settings that a replay runs by. */
  readonly order: CrawlOrder;
  readonly archive: Archive;
  readonly secrets: WithheldSecrets;
  readonly published: PublishedItems = new PublishedItems();
  readonly #say: (line: string) => void;
  #unarchived = 0;

  constructor(order: CrawlOrder, say: (line: string) => void, { isShared = false }: { isShared?: boolean } = {}) {
    const { workspace, project, definition } = order;
    const { settings } = definition;
    const limits = settings?.DELTAFETCH_ENABLED && UNLIMITED;
    this.order = { ...order, definition: { ...definition, settings: { ...settings, ...OFFLINE, ...limits } } };
    this.archive = new Archive(archiveFolder(spiderDataDir(workspace, project, definition.name)), say, { isShared });
    this.secrets = new WithheldSecrets(definition);
    this.#say = say;
  }

  async fetch(request: FetchRequest): ReturnType<Fetcher['fetch']> {
    const { url, signal } = request;
    // Without a pause, no checkpoint would be saved and no signal heard.
    await nextLoopTurn();
    if (signal.aborted) return ABORTED;
    const { archive, secrets } = this;
    const key = secrets.keyOf(request);
    const capture = archive.find(key);
    const measures = { ok: true, transferred: 0, latencyMs: 0 } as const;
    if (!capture) {
      const isRobots = new URL(url).pathname === '/robots.txt';
      return isRobots ? { ...measures, ...NO_ROBOTS, url } : failure('bad-response', UNARCHIVED_REASON);
    }
    const { headers, ...message } = secrets.restoreIn(archive.read(capture));
    const { keys, listing }: ArchivedRequest = JSON.parse(capture.request);
    if (listing) request.listing?.take(listing.urls.map(secrets.restore));
    const address = keys.at(-1) === key ? url : secrets.restore(capture.url);
    const atOnce = { ...headers, 'retry-after': undefined };
    return { ...measures, ...message, headers: atOnce, url: address, listing, archivedAt: capture.at };
  }

  /** What was published may be newer than the archive, after a recrawl or a night on a cluster. */
  isCurrent(record: PageRecord, archivedAt = this.archive.find(this.secrets.keyOf(record))?.at): boolean {
    return record.goneAt === null && record.checkedAt <= (archivedAt ?? 0);
  }

  /** A page that the archive lacks is no fault of its site. Without a start page, though, there is nothing to replay. */
  outcomeOf(page: QueuedPage, outcome: PageOutcome): PageOutcome {
    if (outcome.reason !== UNARCHIVED_REASON) return outcome;
    this.#unarchived += 1;
    return page.source === 'start' ? outcome : { result: 'skipped', reason: UNARCHIVED_REASON };
  }

  async close(): Promise<void> {
    if (this.#unarchived > 0) this.#say(`${counted(this.#unarchived, 'linked page')} not in the archive`);
    this.archive.close();
    this.published.close();
  }
}
