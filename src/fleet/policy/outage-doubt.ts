// From the moment that a run doubts its network until it knows. Times are in milliseconds.
import type { ExplainedOutcome } from '../../model/jobs.js';
import { formatDuration } from '../../text/duration.js';
import { nameOfNetworkFault } from '../../text/network-faults.js';
import { printable } from '../../text/printable.js';
import { shortened } from '../../text/wording.js';
import type { Witness } from './outage-evidence.js';
import type { RunStop } from './run-stop.js';

/** So many healthy spiders on different hosts do not lose their sites together by chance. */
export const FEWEST_WITNESSES = 3;
const FIRST_PAUSE_MS = 2000;
/** Also how long a probe may be silent before another starts beside it. */
const LONGEST_PAUSE_MS = 60_000;
const LONGEST_CAUSE = 120;

export const CUT_SHORT: ExplainedOutcome = {
  outcome: 'interrupted',
  reason: 'outage',
  detail: 'our own network was down',
};

/**
 * `check` asks `--probe`, or else sites that have answered tonight. `queued` starts a spider that has not failed, which
 * tells dead sites from an outage. `again` starts one that has.
 */
export type ProbeKind = 'check' | 'queued' | 'again';

export class Doubt {
  readonly since: number;
  readonly cause: string;
  /** Only a spider behind the proxy can show that it is back. */
  readonly isOfProxy: boolean;
  /** Too few spiders have failed for it to stand without a check. */
  readonly isThin: boolean;
  #failures = 0;
  #probes = 0;
  #nextProbeAt: number;

  constructor(witnesses: readonly Witness[], otherCause: string, now: number) {
    const ofProxy = witnesses.filter(({ isOfProxy }) => isOfProxy);
    this.since = now;
    this.isThin = witnesses.length < FEWEST_WITNESSES;
    this.isOfProxy = ofProxy.length * 2 > witnesses.length;
    const cause = (this.isOfProxy ? ofProxy : witnesses).at(-1)?.cause ?? otherCause;
    // The whole run shows this, so it must not be in a spider's own words, which may hold that spider's secret.
    this.cause = this.isOfProxy
      ? shortened(printable(cause), LONGEST_CAUSE)
      : (nameOfNetworkFault(cause) ?? 'no answer');
    this.#nextProbeAt = now;
  }

  /** One more spider that fails may be one more dead site, so it takes two, or a check. */
  get isConfirmed(): boolean {
    return this.#failures >= 2;
  }

  confirm(): void {
    this.#failures += 2;
  }

  isProbeDue(now: number): boolean {
    return now >= this.#nextProbeAt;
  }

  /** Takes the most telling kind until the outage is certain, and then each in turn. */
  startProbe(available: readonly ProbeKind[], now: number): ProbeKind | undefined {
    const kind = available[this.isConfirmed ? this.#probes % available.length : 0];
    if (!kind) return undefined;
    this.#probes += 1;
    this.#nextProbeAt = now + LONGEST_PAUSE_MS;
    return kind;
  }

  probeEnded(hasFailed: boolean, now: number): void {
    if (hasFailed) this.#failures += 1;
    const pause = Math.min(Math.max((now - this.since) / 20, FIRST_PAUSE_MS), LONGEST_PAUSE_MS);
    this.#nextProbeAt = now + (this.isConfirmed ? pause : 0);
  }
}

export function stopForOutage(cause: string, waitSeconds: number): RunStop {
  const detail = `our own network was down for over ${formatDuration(waitSeconds)} (${cause})`;
  return {
    status: 'interrupted',
    running: { outcome: 'interrupted', reason: 'outage', detail },
    queued: { outcome: 'not-started', reason: 'outage', detail },
    exitStatus: 255,
  };
}
