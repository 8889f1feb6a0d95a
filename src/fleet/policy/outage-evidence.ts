// What a run's jobs together show of the network. Times are in milliseconds.
import type { Contact } from '../../model/contact.js';
import { isProxyFault } from '../../text/network-faults.js';
import { type AttemptEnd, ContactWatch, type Trouble } from './outage-signs.js';

/** So that sites which fail in the same way each time cannot keep a run going round. */
const MOST_RERUNS_OF_A_WITNESS = 3;
const LEAST_WAIT_MS = 120_000;
/** Behind a proxy, the spiders that go direct tell us nothing, so the next witness may be long in coming. */
const PROXY_WAIT_MS = 600_000;

export interface WatchedJob {
  readonly spider: string;
  readonly command: string | null;
  readonly hosts: readonly string[];
  readonly failedLastTime: boolean;
  readonly lastSeconds: number | null;
}

/** An attempt that an outage may have spoilt. It has no result until we know. */
export interface Suspect {
  readonly trouble: Trouble;
  readonly startedAt: number;
  readonly endedAt: number;
  readonly answered: number;
  /** It is grave, and was not to be expected of this spider. */
  readonly isNews: boolean;
}

/** A spider that was healthy, and cannot reach its host. */
export type Witness = Pick<Trouble, 'cause' | 'isOfProxy'>;

export class OutageEvidence<Job extends WatchedJob> {
  readonly running: Map<Job, ContactWatch> = new Map();
  readonly suspects: Map<Job, Suspect> = new Map();
  readonly #behindProxy = new Set<Job>();
  readonly #reruns = new Map<Job, number>();
  #workedAfter = Number.NEGATIVE_INFINITY;
  #proxyWorkedAfter = Number.NEGATIVE_INFINITY;
  #lastCleanEndAt = Number.NEGATIVE_INFINITY;
  #lastRerunAt = Number.NEGATIVE_INFINITY;

  started(job: Job, now: number): void {
    this.running.set(job, new ContactWatch(job.command !== null, now));
  }

  observe(job: Job, contact: Contact, now: number): void {
    this.running.get(job)?.observe(contact, now);
    this.#learnFrom(job);
  }

  /** Null for an attempt that no outage can have spoilt. */
  ended(job: Job, end: AttemptEnd, now: number): Suspect | null {
    const watch = this.running.get(job);
    const trouble = watch?.end(end, now);
    this.#learnFrom(job);
    this.running.delete(job);
    this.suspects.delete(job);
    if (!watch || !trouble) {
      if (end.result.outcome === 'ok') this.#lastCleanEndAt = now;
      return null;
    }
    if (trouble.isOfProxy) this.#behindProxy.add(job);
    const { answered } = watch.contact;
    const isNews = trouble.kind === 'grave' && this.#shouldWork(job, answered);
    return { trouble, startedAt: watch.startedAt, endedAt: now, answered, isNews };
  }

  /** Whether the network, or the proxy, is known to have worked at some moment after this one. */
  workedAfter(time: number, isOfProxy: boolean): boolean {
    return (isOfProxy ? this.#proxyWorkedAfter : this.#workedAfter) >= time;
  }

  /** One for each host. */
  witnesses(): Witness[] {
    const byHost = new Map<string, Witness>();
    const hostOf = (job: Job, seen?: string): string => seen ?? job.hosts[0] ?? job.spider;
    for (const [job, suspect] of this.suspects) {
      if (suspect.isNews && !this.#failedAlone(suspect)) byHost.set(hostOf(job, suspect.trouble.host), suspect.trouble);
    }
    for (const [job, { hasLostTouch, isExplained, contact }] of this.running) {
      if (!hasLostTouch || isExplained || this.suspects.has(job) || !this.#shouldWork(job, contact.answered)) continue;
      const { cause = 'no answer', host } = contact;
      byHost.set(hostOf(job, host), { cause, isOfProxy: isProxyFault(cause) });
    }
    return [...byHost.values()];
  }

  /** Where connections time out, each further witness takes as long to fail as this one did. */
  hasWaitedEnough({ trouble, startedAt, endedAt, answered }: Suspect, now: number): boolean {
    const forOthers = answered === 0 ? 2.5 * (endedAt - startedAt) : 0;
    return now - endedAt >= Math.max(trouble.isOfProxy ? PROXY_WAIT_MS : LEAST_WAIT_MS, forOthers);
  }

  wasRerun(job: Job): boolean {
    return this.#reruns.has(job);
  }

  /** One that is run again on a mere doubt cannot raise another. */
  noteRerun(job: Job, isConfirmed: boolean, now: number): void {
    this.#reruns.set(job, isConfirmed ? (this.#reruns.get(job) ?? 0) + 1 : MOST_RERUNS_OF_A_WITNESS);
    this.#lastRerunAt = now;
  }

  #learnFrom(job: Job): void {
    const after = this.running.get(job)?.workedAfter ?? Number.NEGATIVE_INFINITY;
    this.#workedAfter = Math.max(this.#workedAfter, after);
    if (this.#behindProxy.has(job)) this.#proxyWorkedAfter = Math.max(this.#proxyWorkedAfter, after);
  }

  #shouldWork(job: Job, answered: number): boolean {
    const reruns = this.#reruns.get(job) ?? 0;
    if (job.failedLastTime || reruns >= MOST_RERUNS_OF_A_WITNESS) return false;
    // One that fails again just after the network came back has a dead site.
    if (reruns > 0) return answered > 0 || this.#workedAfter >= this.#lastRerunAt;
    // A new spider may simply have a wrong address, and a new project a wrong proxy.
    return job.lastSeconds !== null || this.#workedAfter > Number.NEGATIVE_INFINITY;
  }

  /** Another job came to a good end while this one was getting no answer. */
  #failedAlone({ trouble, answered, startedAt, endedAt }: Suspect): boolean {
    return !trouble.isOfProxy && answered === 0 && this.#lastCleanEndAt > startedAt + (endedAt - startedAt) / 4;
  }
}
