/** Answers that viewers poll take a fortieth of the time at most, all together. */
const COST_FACTOR = 40;
const SHORTEST_MS = 250;
const LONGEST_MS = 30_000;
const LATELY_MS = 2000;
const MOST_KEPT = 64;

interface Entry {
  readonly answer: Promise<unknown>;
  /** It was asked for again after it had expired. */
  readonly isPolled: boolean;
  /** Infinity while it is being made. */
  expiresAt: number;
  /** While it is being made: the one before it, if that has only just expired. */
  standIn: Entry | undefined;
  /** How many callers still want it. When the last one leaves, `making` is aborted. */
  waiting: number;
  readonly making: AbortController;
}

function waitFor(entry: Entry, left: AbortSignal | undefined): Promise<unknown> {
  const leave = (): void => {
    entry.waiting -= 1;
    if (entry.waiting === 0 && entry.expiresAt === Number.POSITIVE_INFINITY) entry.making.abort();
  };
  entry.waiting += 1;
  if (left?.aborted) leave();
  else left?.addEventListener('abort', leave);
  return entry.answer;
}

/**
 * One answer serves all who ask while it is made, and then for a time in proportion to what it cost. This is the only
 * cache and the only throttle between the workspace and its viewers, who ask at a fixed pace.
 */
export class SharedAnswers {
  readonly #entries = new Map<string, Entry>();
  readonly #now: () => number;

  constructor(now: () => number = (): number => performance.now()) {
    this.#now = now;
  }

  /** `left` aborts when this caller goes away, and the signal that `make` gets when all of them have. */
  get<Answer>(
    key: string,
    make: (signal: AbortSignal) => Answer | Promise<Answer>,
    left?: AbortSignal,
  ): Promise<Answer> {
    const known = this.#entries.get(key);
    if (known && known.expiresAt > this.#now() && !known.making.signal.aborted)
      return waitFor(known.standIn ?? known, left) as Promise<Answer>;
    const began = this.#now();
    const making = new AbortController();
    const answer = Promise.resolve(making.signal).then(make);
    const entry: Entry = {
      answer,
      isPolled: known !== undefined,
      expiresAt: Number.POSITIVE_INFINITY,
      standIn: known && !known.making.signal.aborted && known.expiresAt > began - LATELY_MS ? known : undefined,
      waiting: 0,
      making,
    };
    const keepFor = (ms: number): void => {
      entry.expiresAt = this.#now() + ms;
      entry.standIn = undefined;
    };
    answer.then(
      () => keepFor(this.#lifetime(this.#now() - began)),
      () => keepFor(Number.NEGATIVE_INFINITY),
    );
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    this.#evict();
    return waitFor(entry, left) as Promise<Answer>;
  }

  /** After a change of our own, which whoever asked for it must see at once. */
  clear(): void {
    this.#entries.clear();
  }

  #lifetime(costMs: number): number {
    const lately = this.#now() - LATELY_MS;
    const polled = [...this.#entries.values()].filter(({ isPolled, expiresAt }) => isPolled && expiresAt > lately);
    return Math.min(Math.max(costMs * COST_FACTOR * Math.max(1, polled.length), SHORTEST_MS), LONGEST_MS);
  }

  #evict(): void {
    for (const [key, { expiresAt }] of this.#entries) {
      if (this.#entries.size > MOST_KEPT || expiresAt < this.#now() - LONGEST_MS) this.#entries.delete(key);
    }
  }
}
