import type { JobResult } from '../model/jobs.js';
import type { Attempt } from './attempt.js';
import type { FleetProgress } from './fleet-events.js';
import type { FleetJob } from './launcher.js';
import { estimateSecondsLeft } from './policy/eta.js';
import type { HaltRule } from './policy/halt.js';
import type { RunStop } from './policy/run-stop.js';
import { Scoreboard } from './policy/scoreboard.js';
import type { FleetResult } from './supervisor-plan.js';

/** The results so far, and what they add up to. */
export class FleetResults {
  readonly #total: number;
  readonly #scoreboard: Scoreboard;
  readonly #results: JobResult[] = [];

  constructor(rule: HaltRule | null, total: number, endedBefore = 0) {
    this.#total = total;
    this.#scoreboard = new Scoreboard(rule, total + endedBefore);
  }

  couldHalt(moreResults: number): boolean {
    return this.#scoreboard.couldTrigger(moreResults);
  }

  /** Returns the halt rule if this result triggers it. */
  add(result: JobResult): HaltRule | null {
    this.#results.push(result);
    return this.#scoreboard.add(result);
  }

  progress(queued: readonly FleetJob[], running: readonly Attempt[]): Omit<FleetProgress, 'state'> {
    const succeeded = this.#results.filter(({ outcome }) => outcome === 'ok');
    const typicalSeconds = succeeded.reduce((sum, { seconds }) => sum + seconds, 0) / succeeded.length;
    const work = [
      ...queued.map(({ lastSeconds }) => ({ lastSeconds, elapsedSeconds: 0 })),
      ...running.map(({ job, figures }) => ({ lastSeconds: job.lastSeconds, elapsedSeconds: figures.seconds })),
    ];
    return {
      total: this.#total,
      done: this.#results.length,
      failed: this.#results.filter(({ outcome }) => outcome === 'failed').length,
      running: running.map((attempt) => attempt.progress()),
      etaSeconds: estimateSecondsLeft(work, succeeded.length > 0 ? typicalSeconds : null, running.length),
    };
  }

  /** A run whose halt came too late to affect any job counts as finished. */
  final(stop: RunStop | null): Omit<FleetResult, 'outages'> {
    const isHalted = this.#results.some(({ reason }) => reason === 'halted');
    return {
      status: stop?.status === 'interrupted' ? 'interrupted' : isHalted ? 'halted' : 'finished',
      exitStatus: stop?.exitStatus ?? this.#scoreboard.exitStatus,
      results: this.#results,
    };
  }
}
