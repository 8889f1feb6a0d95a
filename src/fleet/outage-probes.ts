import type { FleetJob } from './launcher.js';
import type { Doubt, ProbeKind } from './policy/outage-doubt.js';
import type { OutageEvidence } from './policy/outage-evidence.js';

const HOSTS_IN_A_CHECK = 2;

/** Chooses what to try while a run doubts its network. */
export class OutageProbes {
  readonly #evidence: OutageEvidence<FleetJob>;
  /** By host, the latest last: built-in spiders that have succeeded in this run. */
  readonly #proven = new Map<string, FleetJob>();

  constructor(evidence: OutageEvidence<FleetJob>) {
    this.#evidence = evidence;
  }

  succeeded(job: FleetJob): void {
    const [host] = job.hosts;
    if (job.command !== null || host === undefined) return;
    this.#proven.delete(host);
    this.#proven.set(host, job);
  }

  /** Spiders whose start pages should answer if the network is up. */
  toCheck(): FleetJob[] {
    return [...this.#proven.values()].filter(this.#hasOtherHosts()).slice(-HOSTS_IN_A_CHECK);
  }

  /** `queued` and `waiting` are the jobs that could start now, of the queue and of the suspects. */
  choose(
    doubt: Doubt,
    { canCheck, queued, waiting }: { canCheck: boolean; queued: readonly FleetJob[]; waiting: readonly FleetJob[] },
    now: number,
  ): FleetJob | 'check' | undefined {
    const { suspects } = this.#evidence;
    // Scrapy takes what it fails to fetch out of its JOBDIR for good.
    const isHarmless = ({ command, continues }: FleetJob): boolean => command === null || !continues;
    // The end of the queue has the shortest jobs, and is furthest from whatever the failed ones have in common.
    const fresh = queued.filter((job) => !job.failedLastTime && isHarmless(job)).findLast(this.#hasOtherHosts());
    const telling = waiting.filter((job) => {
      const suspect = suspects.get(job);
      return suspect?.isNews && (suspect.trouble.isOfProxy || !doubt.isOfProxy);
    });
    const again = telling.find(isHarmless) ?? telling[0] ?? waiting[0];
    const choices: Record<ProbeKind, FleetJob | 'check' | undefined> = {
      check: canCheck ? 'check' : undefined,
      queued: doubt.isOfProxy ? undefined : fresh,
      again,
    };
    const kinds = (['check', 'queued', 'again'] as const).filter((kind) => choices[kind]);
    const kind = doubt.startProbe(kinds, now);
    return kind && choices[kind];
  }

  #hasOtherHosts(): (job: FleetJob) => boolean {
    const failing = new Set([...this.#evidence.suspects.keys()].flatMap(({ hosts }) => hosts));
    return ({ hosts }) => !hosts.some((host) => failing.has(host));
  }
}
