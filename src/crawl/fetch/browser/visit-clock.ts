import { setTimeout as sleep } from 'node:timers/promises';

const TICK_MS = 20;

/** The time that a page has had. It stands still while the crawler itself holds the page up, as for a rate limit. */
export class VisitClock {
  readonly #signal: AbortSignal;
  #banked = 0;
  #runningSince = performance.now();
  #holds = 0;

  constructor(signal: AbortSignal) {
    this.#signal = signal;
  }

  now(): number {
    return this.#banked + (this.#holds === 0 ? performance.now() - this.#runningSince : 0);
  }

  restart(): void {
    this.#banked = 0;
    this.#runningSince = performance.now();
  }

  async heldFor(wait: Promise<unknown>): Promise<void> {
    this.#banked = this.now();
    this.#holds += 1;
    try {
      await wait;
    } finally {
      this.#holds -= 1;
      this.#runningSince = performance.now();
    }
  }

  /** Whether the condition came true within the time. Rejects once the visit is over. */
  async until(condition: () => boolean | Promise<boolean>, withinMs: number = Infinity): Promise<boolean> {
    const deadline = this.now() + withinMs;
    while (!(await condition())) {
      if (this.now() >= deadline) return false;
      await sleep(TICK_MS, undefined, { signal: this.#signal });
    }
    return true;
  }
}
