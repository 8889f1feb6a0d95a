// How long a run waits for a missing worker or database, and what it says meanwhile. The caller passes the time.
import { formatDuration } from '../../text/duration.js';
import type { Heartbeat } from '../messages.js';
import { type JobKind, lackOfKind, lackOfWorkers } from '../policy.js';

const LONGEST_OUTAGE_MS = 15 * 60_000;
/** Workers need a moment to reconnect after an outage. Their absence is not reported for this long. */
const SIGN_IN_MS = 3000;

export interface WaitOptions {
  readonly version: string;
  readonly label: string;
  readonly waitSeconds: number;
  /** Of the run's jobs. */
  readonly kinds: ReadonlySet<JobKind>;
  notice(message: string): void;
  giveUp(detail: string): void;
}

export class WaitTimeouts {
  readonly #options: WaitOptions;
  readonly #lackingSince = new Map<JobKind | 'workers', number>();
  readonly #stranded = new Map<JobKind, string | null>();
  #faulty: readonly string[] = [];
  #outageSince: number | null = null;
  #quietUntil = Number.NEGATIVE_INFINITY;

  constructor(options: WaitOptions) {
    this.#options = options;
  }

  /** Null while the database answers. */
  outageMs(now: number): number | null {
    return this.#outageSince === null ? null : now - this.#outageSince;
  }

  strandedBy(kind: JobKind): string | null {
    return this.#stranded.get(kind) ?? null;
  }

  unreachable(cause: string, now: number): void {
    const { label, notice, giveUp } = this.#options;
    if (this.#outageSince === null) notice(`Waiting for the cluster at ${label}: ${cause}.`);
    this.#outageSince ??= now;
    this.#lackingSince.clear();
    if (now - this.#outageSince < LONGEST_OUTAGE_MS) return;
    giveUp(`the cluster at ${label} was out of reach for ${formatDuration(LONGEST_OUTAGE_MS / 1000)}: ${cause}`);
  }

  saw(workers: readonly Heartbeat[], now: number): void {
    const { version, kinds, waitSeconds, notice, giveUp } = this.#options;
    if (this.#outageSince !== null) {
      notice('The cluster is back.');
      this.#quietUntil = now + SIGN_IN_MS;
    }
    this.#outageSince = null;
    const faulty = workers.filter((worker) => worker.fault && worker.version === version);
    for (const { name, fault } of faulty) {
      if (!this.#faulty.includes(name)) notice(`Worker ${name} takes no jobs for now: ${fault}.`);
    }
    this.#faulty = faulty.map(({ name }) => name);
    const lack = lackOfWorkers(workers, version);
    if (this.#isOverdue('workers', lack, now)) giveUp(`gave up after ${formatDuration(waitSeconds)}: ${lack}`);
    this.#stranded.clear();
    for (const kind of kinds) {
      const kindLack = lackOfKind(workers, version, kind);
      if (this.#isOverdue(kind, kindLack, now)) this.#stranded.set(kind, kindLack);
    }
  }

  #isOverdue(subject: JobKind | 'workers', why: string | null, now: number): boolean {
    if (why === null) this.#lackingSince.delete(subject);
    if (why === null || now < this.#quietUntil) return false;
    const { waitSeconds, notice } = this.#options;
    const since = this.#lackingSince.get(subject);
    if (since === undefined) notice(`Waiting up to ${formatDuration(waitSeconds)} for a worker: ${why}.`);
    this.#lackingSince.set(subject, since ?? now);
    return now - (since ?? now) >= waitSeconds * 1000;
  }
}
