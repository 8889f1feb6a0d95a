import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Clock } from '../../../src/machine/clock.js';

const LONGEST_RUN_MS = 14 * 86_400_000;
/** This many timers at one instant are a loop that does not wait. */
const MOST_TIMERS_AT_ONCE = 100_000;

/** Jumps from timer to timer, so that a wait costs nothing. Timers of one instant fire in the order they were set. */
export class FakeClock implements Clock {
  readonly #epoch: number;
  readonly #timers = new Set<{ at: number; callback: () => void }>();
  #now = 0;

  constructor(epoch = Date.UTC(2026, 0, 1, 22)) {
    this.#epoch = epoch;
  }

  now() {
    return this.#now;
  }

  date() {
    return this.#epoch + this.#now;
  }

  after(ms: number, callback: () => void) {
    const timer = { at: this.#now + Math.max(0, Math.ceil(ms)), callback };
    this.#timers.add(timer);
    return () => void this.#timers.delete(timer);
  }

  /** Lets time pass until the promise settles. */
  async run<Result>(work: Promise<Result>): Promise<Result> {
    const giveUpAt = this.#now + LONGEST_RUN_MS;
    let isSettled = false;
    const settle = () => {
      isSettled = true;
    };
    work.then(settle, settle);
    for (let atOnce = 0; ; atOnce += 1) {
      await nextTurn();
      if (isSettled) return work;
      let next: { at: number; callback: () => void } | undefined;
      for (const timer of this.#timers) if (!next || timer.at < next.at) next = timer;
      if (!next || next.at > giveUpAt) throw new Error('the simulation would wait for ever');
      if (next.at > this.#now) atOnce = 0;
      if (atOnce > MOST_TIMERS_AT_ONCE) throw new Error('the simulation spins without letting time pass');
      this.#timers.delete(next);
      this.#now = next.at;
      next.callback();
    }
  }
}
