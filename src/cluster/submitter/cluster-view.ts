import { postgresCause } from '../../errors/postgres-fault.js';
import { Wakeup } from '../../fleet/wakeup.js';
import type { ClusterDatabase } from '../database/cluster-database.js';
import { liveWorkers } from '../database/roster.js';
import type { Heartbeat, News } from '../messages.js';
import type { Patience } from './patience.js';

const LOOK_MS = 1000;

export interface ViewListener {
  /** Without a spider, news may have been missed for any of them. */
  news(news: News, spider?: string): void;
  outage(lastedMs: number): void;
}

/** A submitter's picture of the workers, kept apart from the supervisor's loop so that an outage never holds that up. */
export class ClusterView {
  workers: readonly Heartbeat[] = [];
  readonly #database: ClusterDatabase;
  readonly #patience: Patience;
  readonly #listener: ViewListener;
  readonly #wakeup = new Wakeup();
  #isOpen = true;

  constructor(database: ClusterDatabase, patience: Patience, listener: ViewListener) {
    this.#database = database;
    this.#patience = patience;
    this.#listener = listener;
  }

  async look(): Promise<void> {
    const subscribed = await this.#database.keepListening('parallel_crawl_submitters', (payload) => {
      const [news, spider] = payload.split(' ');
      this.#listener.news(news as News, spider);
    });
    if (subscribed) this.#listener.news('change');
    this.workers = await liveWorkers(this.#database);
  }

  async keepLooking(): Promise<void> {
    while (this.#isOpen) {
      const fault = await this.look().then(() => null, postgresCause);
      if (!this.#isOpen) return;
      const now = performance.now();
      if (fault === null) this.#patience.saw(this.workers, now);
      else this.#patience.unreachable(fault, now);
      if (fault !== null) this.#listener.outage(this.#patience.outageMs(now) ?? 0);
      await this.#wakeup.waitAtMost(LOOK_MS);
    }
  }

  close(): void {
    this.#isOpen = false;
    this.#wakeup.wake();
  }
}
