import type { Checkpoint } from '../../dataset/checkpoint.js';
import type { FetchFailure, FetchResponse } from '../fetch/fetcher.js';
import { longClosure, type Outage } from './outage.js';
import { isTransientFault } from './retry.js';
import type { RobotsGate } from './robots-gate.js';
import type { RobotsRules } from './robots-rules.js';

/** After this many transient faults in a row, robots.txt is fetched again to learn whether the whole host is down. */
const SUSPICIOUS_FAULTS = 8;

/**
 * Watches for hosts that go away. One that the crawl has read from is put off until the next start,
 * because failing its queue would publish a part of the site as if it were the whole.
 */
export class Outages {
  readonly postponed: Map<string, Outage & { readonly origin: string }> = new Map();
  readonly #robots: RobotsGate;
  readonly #checkpoint: Checkpoint;
  readonly #mayPostpone: boolean;
  readonly #faultsInRow = new Map<string, number>();
  readonly #closed = new Map<string, Outage>();
  readonly #weighed = new WeakSet<Outage>();

  constructor(robots: RobotsGate, checkpoint: Checkpoint, mayPostpone: boolean) {
    this.#robots = robots;
    this.#checkpoint = checkpoint;
    this.#mayPostpone = mayPostpone;
  }

  async accessTo({ host, origin }: URL): Promise<RobotsRules | Outage> {
    const access = this.#closed.get(host) ?? (await this.#robots.rulesFor(origin));
    if ('reason' in access && this.#mayPostpone && !this.#weighed.has(access)) {
      this.#weighed.add(access);
      if (this.#checkpoint.hasReadFrom(origin)) this.postponed.set(host, { ...access, origin });
    }
    return access;
  }

  isClosed(host: string): boolean {
    return this.#closed.has(host);
  }

  observe({ host, origin }: URL, answer: FetchResponse | FetchFailure): void {
    const closure = longClosure(answer);
    if (closure) this.#closed.set(host, closure);
    const faults = isTransientFault(answer) ? (this.#faultsInRow.get(origin) ?? 0) + 1 : 0;
    if (faults === SUSPICIOUS_FAULTS) this.#robots.forget(origin);
    if (faults % SUSPICIOUS_FAULTS === 0) this.#faultsInRow.delete(origin);
    else this.#faultsInRow.set(origin, faults);
  }
}
