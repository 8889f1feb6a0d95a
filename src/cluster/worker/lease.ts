import { Wakeup } from '../../fleet/wakeup.js';
import { isTransient } from '../database/faults.js';
import type { QueuedJob } from '../database/job-queues.js';
import type { LockTiming } from '../policy.js';

/** Keeps a job's lock, and knows when it can no longer be sure of it. */
export class Lease {
  readonly #job: QueuedJob;
  readonly #timing: LockTiming;
  readonly #onLost: () => void;
  readonly #wakeup = new Wakeup();
  /** By the wall clock, which goes on while a machine sleeps. */
  #renewedAt = Date.now();
  #isWanted = true;

  constructor(job: QueuedJob, timing: LockTiming, onLost: () => void) {
    this.#job = job;
    this.#timing = timing;
    this.#onLost = onLost;
    void this.#keep();
  }

  get isInDoubt(): boolean {
    return Date.now() - this.#renewedAt > this.#timing.doubtAfterMs;
  }

  /** Rejects if the database is out of reach. A lock that has run out is still ours unless the job was requeued. */
  async renew(): Promise<void> {
    const askedAt = Date.now();
    const renewed = await this.#job.extendLock(this.#job.token ?? '', this.#timing.lockMs).catch((error) => {
      if (isTransient(error)) throw error;
    });
    if (renewed === 1) this.#renewedAt = askedAt;
    else if (this.#isWanted) this.#onLost();
  }

  end(): void {
    this.#isWanted = false;
    this.#wakeup.wake();
  }

  async #keep(): Promise<void> {
    for (;;) {
      await this.#wakeup.waitAtMost(this.#timing.renewEveryMs);
      if (!this.#isWanted) return;
      await this.renew().catch(() => {});
    }
  }
}
