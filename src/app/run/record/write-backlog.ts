import { setTimeout as sleep } from 'node:timers/promises';
import { isBusy } from '../../../errors/storage-fault.js';
import type { Store } from '../../../store/store.js';

/** Short, because a wait for SQLite holds up the whole supervisor. */
const LOCK_WAIT_MS = 250;
const RETRY_MS = 500;
const COMPLAIN_AFTER_MS = 5000;
const LAST_WRITE_TIMEOUT_MS = 300_000;

export interface BacklogListener {
  /** Once for each long period in which another program holds the lock. */
  locked(error: unknown): void;
  fault(error: unknown): void;
}

/** Writes to the workspace database in order, and keeps them for later while it is locked or the disk is full. */
export class WriteBacklog {
  readonly #store: Store;
  readonly #listener: BacklogListener;
  #writes: (() => void)[] = [];
  #outage: { readonly since: number; retryAt: number; told: boolean; error: unknown } | null = null;

  constructor(store: Store, listener: BacklogListener) {
    this.#store = store;
    this.#listener = listener;
    store.pragma(`busy_timeout = ${LOCK_WAIT_MS}`);
  }

  /** Written within this turn of the event loop, so that one job's end and the next one's claim share a commit. */
  add(write: () => void): void {
    if (this.#writes.push(write) === 1) setImmediate(() => this.#flush());
  }

  /** Runs `work` after the writes that are waiting, in one transaction. Undefined when that cannot be done just now. */
  attempt<Result>(work: () => Result): Result | undefined {
    if (this.#outage && performance.now() < this.#outage.retryAt) return undefined;
    try {
      const result = this.#store.writeTransaction(() => {
        for (const write of this.#writes) write();
        return work();
      });
      this.#writes = [];
      this.#outage = null;
      return result;
    } catch (error) {
      this.#noteFailure(error);
      return undefined;
    }
  }

  /** Waits out a lock. What cannot be written even then is reported as a fault. */
  async drain(): Promise<void> {
    this.#flush();
    while (this.#outage) {
      await sleep(RETRY_MS);
      this.#outage.retryAt = 0;
      if (this.attempt(() => true)) return;
      if (isLock(this.#outage.error) && performance.now() - this.#outage.since < LAST_WRITE_TIMEOUT_MS) continue;
      this.#listener.fault(this.#outage.error);
      return;
    }
  }

  #flush(): void {
    if (this.#writes.length > 0) this.attempt(() => true);
  }

  #noteFailure(error: unknown): void {
    const now = performance.now();
    this.#outage ??= { since: now, retryAt: 0, told: false, error };
    this.#outage.retryAt = now + RETRY_MS;
    this.#outage.error = error;
    if (!isLock(error)) {
      this.#listener.fault(error);
    } else if (!this.#outage.told && now - this.#outage.since > COMPLAIN_AFTER_MS) {
      this.#outage.told = true;
      this.#listener.locked(error);
    }
  }
}

function isLock(error: unknown): boolean {
  return isBusy((error as Error).cause);
}
