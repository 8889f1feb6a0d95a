/** Time, for code that is also run on a simulated clock. */
export interface Clock {
  /** Milliseconds from an arbitrary start. It never goes back. */
  now(): number;
  /** Milliseconds since 1970. */
  date(): number;
  /** Calls back on a later turn of the event loop, even after 0 ms. Returns a function that cancels the call. */
  after(ms: number, callback: () => void): () => void;
}

/** A longer timer would fire at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const systemClock: Clock = {
  now: () => performance.now(),
  date: () => Date.now(),
  after(ms, callback) {
    if (ms <= 0) return clearImmediate.bind(null, setImmediate(callback));
    return clearTimeout.bind(null, setTimeout(callback, Math.min(Math.ceil(ms), LONGEST_TIMER_MS)));
  },
};
