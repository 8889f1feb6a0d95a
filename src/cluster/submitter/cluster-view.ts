import { postgresCause } from '../../errors/postgres-fault.js';
import { Wakeup } from '../../fleet/wakeup.js';
import type { ClusterDatabase } from '../database/cluster-database.js';
import { liveWorkers } from '../database/worker-registry.js';
import type { Heartbeat, JobEvent } from '../messages.js';
import type { WaitTimeouts } from './wait-timeouts.js';

const POLL_MS = 1000;

export interface ViewListener {
  /** Without a spider, events may have been missed for any of them. */
  event(event: JobEvent, spider?: string): void;
  outage(lastedMs: number): void;
}

/** A submitter's picture of the workers, kept apart from the supervisor's loop so that an outage never holds that up. */
export class ClusterView {
  workers: readonly Heartbeat[] = [];
  readonly #database: ClusterDatabase;
  readonly #timeouts: WaitTimeouts;
  readonly #listener: ViewListener;
  readonly #wakeup = new Wakeup();
  #isOpen = true;

  constructor(database: ClusterDatabase, timeouts: WaitTimeouts, listener: ViewListener) {
    this.#database = database;
    this.#timeouts = timeouts;
    this.#listener = listener;
  }

  async poll(): Promise<void> {
    const subscribed = await this.#database.keepListening('parallel_crawl_submitters', (payload) => {
      const [event, spider] = payload.split(' ');
      this.#listener.event(event as JobEvent, spider);
    });
    if (subscribed) this.#listener.event('change');
    this.workers = await liveWorkers(this.#database);
  }

  async keepPolling(): Promise<void> {
    while (this.#isOpen) {
      const fault = await this.poll().then(() => null, postgresCause);
      if (!this.#isOpen) return;
      const now = performance.now();
      if (fault === null) this.#timeouts.saw(this.workers, now);
      else this.#timeouts.unreachable(fault, now);
      if (fault !== null) this.#listener.outage(this.#timeouts.outageMs(now) ?? 0);
      await this.#wakeup.waitAtMost(POLL_MS);
    }
  }

  close(): void {
    this.#isOpen = false;
    this.#wakeup.wake();
  }
}
