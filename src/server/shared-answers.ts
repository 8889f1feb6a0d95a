/** Answers that viewers poll take a fortieth of the time at most, all together. */
const COST_FACTOR = 40;
const SHORTEST_MS = 250;
const LONGEST_MS = 30_000;
const LATELY_MS = 2000;
const MOST_KEPT = 64;

interface Entry {
  readonly answer: Promise<unknown>;
  readonly revision: unknown;
  /** It was asked for again after it had expired. */
  readonly isPolled: boolean;
  /** Infinity while it is being made. */
  expiresAt: number;
  /** While it is being made: the one before it, if that has only just expired. */
  standIn: Entry | undefined;
}

/** One answer serves all who ask while it is made, and then for a time in proportion to what it cost. */
export class SharedAnswers {
  readonly #entries = new Map<string, Entry>();
  readonly #revision: () => unknown;
  readonly #now: () => number;
  /** Answers that were given out although the workspace had changed. */
  readonly #outdated = new Set<Entry>();

  constructor(revision: () => unknown, now: () => number = (): number => performance.now()) {
    this.#revision = revision;
    this.#now = now;
  }

  get<Answer>(key: string, make: () => Answer | Promise<Answer>): Promise<Answer> {
    const known = this.#entries.get(key);
    if (known && known.expiresAt > this.#now()) {
      const given = known.standIn ?? known;
      if (given.revision !== this.#revision() && this.#outdated.size < MOST_KEPT) this.#outdated.add(given);
      return given.answer as Promise<Answer>;
    }
    const began = this.#now();
    const answer = Promise.resolve().then(make);
    const entry: Entry = {
      answer,
      revision: this.#revision(),
      isPolled: known !== undefined,
      expiresAt: Number.POSITIVE_INFINITY,
      standIn: known && known.expiresAt > began - LATELY_MS ? known : undefined,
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
    return answer;
  }

  /** After a change of our own, which whoever asked for it must see at once. */
  clear(): void {
    this.#entries.clear();
  }

  /** Whether a viewer was given an outdated answer that asking again would now improve on. True once for each. */
  takeExpired(): boolean {
    const expired = [...this.#outdated].filter(({ expiresAt }) => expiresAt <= this.#now());
    for (const entry of expired) this.#outdated.delete(entry);
    return expired.length > 0;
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
