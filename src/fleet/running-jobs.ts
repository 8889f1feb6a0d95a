import type { Clock } from '../machine/clock.js';
import type { ExplainedOutcome } from '../model/jobs.js';
import type { Attempt } from './attempt.js';
import type { FleetJob } from './launcher.js';
import {
  type Admission,
  admit,
  type Capacity,
  expectedGrowthMb,
  imminentGrowthMb,
  isUnderPressure,
  type MachineLoad,
  type MemoryNeed,
  needOfNewCrawler,
  spareMemoryMb,
} from './policy/admission.js';

export const EVICTED: ExplainedOutcome = { outcome: 'interrupted', reason: 'halted', detail: 'stopped to free memory' };
/** Shorter than the usual grace period, since memory may run out meanwhile. */
export const EVICTION_GRACE_MS = 5000;
/** After a job had to make way, nothing starts until another one ends or this long has passed. */
const CALM_AFTER_EVICTION_MS = 60_000;
/** A crawler that has read this many pages has loaded its code and shown its size. */
const TELLING_PAGES = 5;

function isPlainCrawler({ command, cloudflare }: FleetJob): boolean {
  return command === null && !cloudflare;
}

/** The attempts that take up a slot, and whether the machine has room for one more. */
export class RunningJobs {
  readonly #capacity: Capacity;
  readonly #perHost: number;
  readonly #clock: Clock;
  /** Oldest first. */
  readonly #attempts = new Map<FleetJob, Attempt>();
  readonly #perHostCounts = new Map<string, number>();
  readonly #peaksSeen = new Map<FleetJob, number>();
  #load: MachineLoad;
  #largestCrawlerMb: number | null = null;
  #unmeasured = 0;
  #evicted: Attempt | null = null;
  #calmAt = 0;

  constructor(capacity: Capacity, perHost: number, load: MachineLoad, clock: Clock) {
    this.#clock = clock;
    this.#capacity = capacity;
    this.#perHost = perHost;
    this.#load = load;
  }

  get size(): number {
    return this.#attempts.size;
  }

  get slots(): number {
    return Math.min(this.#capacity.slots, this.#load.slots ?? Number.POSITIVE_INFINITY);
  }

  get availableMb(): number {
    return Math.max(0, Math.floor(this.#load.availableMb));
  }

  get limit(): string | undefined {
    return this.#load.ceiling?.limit;
  }

  get spareMb(): number {
    return Math.floor(spareMemoryMb(this.#capacity, this.#load));
  }

  all(): Attempt[] {
    return [...this.#attempts.values()];
  }

  add(attempt: Attempt): void {
    this.#attempts.set(attempt.job, attempt);
    this.#countHosts(attempt.job, 1);
    this.#unmeasured += 1;
  }

  remove(attempt: Attempt): void {
    if (!this.#attempts.delete(attempt.job)) return;
    this.#countHosts(attempt.job, -1);
    if (attempt !== this.#evicted) this.#calmAt = 0;
    else this.#evicted = null;
  }

  measured(load: MachineLoad): void {
    this.#load = load;
    this.#unmeasured = 0;
    if (this.#capacity.mode !== 'auto') return;
    for (const { job, figures } of this.#attempts.values()) {
      if (isPlainCrawler(job) && figures.peakMemoryMb && (figures.pages ?? 0) >= TELLING_PAGES)
        this.#largestCrawlerMb = Math.max(this.#largestCrawlerMb ?? 0, figures.peakMemoryMb);
    }
  }

  hostsHaveRoom(job: FleetJob): boolean {
    return this.#perHost === 0 || job.hosts.every((host) => (this.#perHostCounts.get(host) ?? 0) < this.#perHost);
  }

  admission(job: FleetJob, others: number): Admission {
    return this.admissionOf(this.#needOf(job), others);
  }

  admissionOf(need: MemoryNeed, others: number): Admission {
    const running = this.size;
    if (running > 0 && this.#clock.now() < this.#calmAt) return 'no-memory';
    const growthMb = this.#capacity.mode === 'auto' ? this.#sumOf(expectedGrowthMb) : 0;
    const imminentMb = this.#sumOf(imminentGrowthMb);
    const occupancy = { running, others, unmeasured: this.#unmeasured, growthMb, imminentMb };
    return admit(need, occupancy, this.#capacity, this.#load);
  }

  /** The job to stop when memory is nearly gone: the youngest, which loses least. One at a time, and never the last. */
  chooseEviction(): Attempt | null {
    if (this.#evicted || this.#capacity.mode === 'cluster' || !isUnderPressure(this.#load)) return null;
    const attempts = this.all();
    const youngest = attempts.at(-1);
    if (!youngest || attempts.length < 2 || attempts.some((attempt) => attempt.stoppedFor)) return null;
    this.#evicted = youngest;
    this.#calmAt = this.#clock.now() + CALM_AFTER_EVICTION_MS;
    this.#peaksSeen.set(youngest.job, youngest.figures.peakMemoryMb ?? 0);
    return youngest;
  }

  #needOf(job: FleetJob): MemoryNeed {
    const seenMb = this.#peaksSeen.get(job) ?? 0;
    const need = isPlainCrawler(job) ? needOfNewCrawler(job.memory, this.#largestCrawlerMb) : job.memory;
    return seenMb > need.expectedMb ? { expectedMb: seenMb, recorded: false } : need;
  }

  #sumOf(growthOf: typeof expectedGrowthMb): number {
    return this.all().reduce(
      (sum, { job, figures }) => sum + growthOf(this.#needOf(job), figures.memoryMb ?? 0, figures.seconds),
      0,
    );
  }

  #countHosts(job: FleetJob, change: number): void {
    for (const host of job.hosts) this.#perHostCounts.set(host, (this.#perHostCounts.get(host) ?? 0) + change);
  }
}
