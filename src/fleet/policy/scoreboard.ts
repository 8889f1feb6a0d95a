import { constants } from 'node:os';
import type { JobResult } from '../../model/jobs.js';
import { REASONS } from '../../model/reasons.js';
import { isJudged } from '../../model/spider-health.js';
import { exitStatusOf, type HaltRule, isTriggered } from './halt.js';

/** The Exitval of the job log: -1 for a job that we stopped, and never 0 for a failure, whatever the child said. */
export function exitValueOf(result: JobResult): number {
  if (result.outcome === 'ok') return 0;
  if (REASONS[result.reason].exit === -1) return -1;
  return result.signal ? 128 + signalNumberOf(result.signal) : result.exitCode || 1;
}

export function signalNumberOf(signal: string | null): number {
  return constants.signals[signal as NodeJS.Signals] ?? 0;
}

/** Counts results toward the halt rule and the exit status. */
export class Scoreboard {
  readonly #rule: HaltRule | null;
  readonly #counts: { total: number; success: number; fail: number; done: number };
  #ignoredFailures = 0;
  #lastCountedStatus = 0;
  #triggerStatus: number | null = null;

  constructor(rule: HaltRule | null, jobs: number) {
    this.#rule = rule;
    this.#counts = { total: jobs, success: 0, fail: 0, done: 0 };
  }

  /** Returns the rule if this result is the one that triggers it. */
  add(result: JobResult): HaltRule | null {
    this.#count(result);
    if (!this.#rule || this.#triggerStatus !== null || !isTriggered(this.#rule, this.#counts)) return null;
    this.#triggerStatus = this.#lastCountedStatus;
    return this.#rule;
  }

  /** Whether so many more results could trigger the rule. */
  couldTrigger(results: number): boolean {
    const rule = this.#rule;
    return (
      rule !== null && isTriggered(rule, { ...this.#counts, [rule.counting]: this.#counts[rule.counting] + results })
    );
  }

  get exitStatus(): number {
    return exitStatusOf({
      rule: this.#rule,
      counts: this.#counts,
      triggerStatus: this.#triggerStatus,
      ignoredFailures: this.#ignoredFailures,
    });
  }

  #count(result: JobResult): void {
    const kind = result.outcome === 'ok' ? 'success' : REASONS[result.reason].halt;
    if (kind === 'ignored' || result.muted) {
      this.#counts.total -= 1;
      if (result.outcome === 'failed' && !result.muted) this.#ignoredFailures += 1;
      return;
    }
    if (!isJudged(result)) return;
    this.#counts.done += 1;
    if (kind !== 'done') this.#counts[kind] += 1;
    if (this.#rule?.counting === 'done' || this.#rule?.counting === kind) {
      this.#lastCountedStatus = exitValueOf(result) & 255;
    }
  }
}
