import type { ExplainedOutcome, JobResult } from '../../model/jobs.js';
import { type Dependent, describeCircle } from './dependencies.js';

/** How a spider that others wait for stands. One with no state is in no run, and nobody waits for it. */
export type UpstreamState = 'live' | 'ok' | 'failed';

/** Keeps track of the spiders that a run's jobs wait for. */
export class Upstreams {
  readonly #own = new Set<string>();
  readonly #states = new Map<string, UpstreamState>();
  /** Those of our own that did not succeed. */
  readonly #ends = new Map<string, JobResult>();

  constructor(spiders: Iterable<string>) {
    for (const spider of spiders) {
      this.#own.add(spider);
      this.#states.set(spider, 'live');
    }
  }

  ended(result: JobResult): void {
    const { spider, outcome, reason } = result;
    if (reason === 'already-running') this.#own.delete(spider);
    else if (outcome === 'ok' || reason === 'already-done') this.#states.set(spider, 'ok');
    else {
      this.#states.set(spider, 'failed');
      this.#ends.set(spider, result);
    }
  }

  /** The spiders that these jobs wait for, and that only another run could have. */
  elsewhere(jobs: readonly Dependent[]): string[] {
    return [...new Set(jobs.flatMap(({ after }) => after))].filter((name) => !this.#own.has(name));
  }

  seenElsewhere(states: ReadonlyMap<string, UpstreamState>): void {
    for (const [spider, state] of states) this.#states.set(spider, state);
  }

  waitsFor({ after }: Dependent): string[] {
    return after.filter((name) => (this.#states.get(name) ?? 'ok') !== 'ok');
  }

  /** Why a job can no longer run, or null. */
  obstacleTo({ after }: Dependent): ExplainedOutcome | null {
    const name = after.find((other) => this.#states.get(other) === 'failed');
    if (name === undefined) return null;
    const { outcome, reason } = this.#ends.get(name) ?? {};
    if (reason === 'deadline')
      return { outcome: 'not-started', reason, detail: `it comes after ${name}, which the deadline left out` };
    return skippedAfter(name, outcome === 'failed' ? `failed (${reason})` : 'did not succeed');
  }
}

export function skippedAfter(upstream: string, fate: string): ExplainedOutcome {
  return { outcome: 'skipped', reason: 'upstream', detail: `it comes after ${upstream}, which ${fate}` };
}

export function failedInCircle(circle: readonly string[]): ExplainedOutcome {
  const detail = `${describeCircle(circle)}, since "after" changed between the starts of overlapping runs; run them again`;
  return { outcome: 'failed', reason: 'invalid', detail };
}
