import type { NetworkOutage } from '../model/contact.js';
import type { ExplainedOutcome, JobResult } from '../model/jobs.js';
import { formatDuration } from '../text/duration.js';
import type { Attempt } from './attempt.js';
import type { FleetResults } from './fleet-results.js';
import type { AttemptResult, FleetJob } from './launcher.js';
import { OutageProbes } from './outage-probes.js';
import type { JobQueue } from './policy/job-queue.js';
import { CUT_SHORT, type Doubt, FEWEST_WITNESSES, stopForOutage } from './policy/outage-doubt.js';
import { type Fate, OutageRulings, type RunOutlook } from './policy/outage-rulings.js';
import { isDefaultHalt, type ParsedSettings } from './policy/run-settings.js';
import type { RunStop } from './policy/run-stop.js';
import type { Heartbeat } from './run-record.js';
import type { RunningJobs } from './running-jobs.js';
import type { FleetSurroundings } from './supervisor-plan.js';

/** What the guard needs of its supervisor. */
export interface GuardedRun {
  readonly settings: ParsedSettings;
  readonly queue: JobQueue<FleetJob>;
  readonly running: RunningJobs;
  readonly results: FleetResults;
  /** Were it not for the outage. */
  couldStart(job: FleetJob): boolean;
  /** Takes in an attempt that has ended. One that was cut short goes back into the queue. Never rejects. */
  finish(attempt: Attempt, attempted: AttemptResult): Promise<void>;
  stop(stop: RunStop): void;
  wake(): void;
}

/** Keeps back the attempts that an outage of our own network may have spoilt, and waits the outage out. */
export class OutageGuard {
  readonly #run: GuardedRun;
  readonly #world: FleetSurroundings;
  readonly #rulings: OutageRulings<FleetJob>;
  readonly #probes: OutageProbes;
  readonly #waiting = new Map<FleetJob, readonly [Attempt, AttemptResult]>();
  /** The jobs that may start in spite of the doubt. */
  readonly #trying = new Set<FleetJob>();
  readonly #ended = new AbortController();
  #finishing = 0;
  #isHalting = false;
  #isChecking = false;
  #told: Doubt | null = null;

  constructor(world: FleetSurroundings, run: GuardedRun) {
    this.#run = run;
    this.#world = world;
    this.#rulings = new OutageRulings(world.network?.runProbe !== undefined);
    this.#probes = new OutageProbes(this.#rulings.evidence);
  }

  /** The jobs that are neither queued nor running, and have no result yet. */
  get size(): number {
    return this.#waiting.size + this.#finishing;
  }

  get state(): Heartbeat['outage'] {
    const { doubt } = this.#rulings;
    if (!doubt?.isConfirmed) return null;
    const givesUpAt = this.#isoOf(doubt.since + this.#run.settings.outageWait * 1000);
    return { since: this.#isoOf(doubt.since), givesUpAt, cause: doubt.cause };
  }

  /** Call as the run ends. Gives its outages. */
  end(): NetworkOutage[] {
    this.#ended.abort();
    return this.outages;
  }

  get outages(): NetworkOutage[] {
    return this.#rulings.outages.map(({ doubt: { since, cause }, endedAt, cutShort }) => ({
      ...{ since: this.#isoOf(since), until: endedAt === null ? null : this.#isoOf(endedAt) },
      ...{ cause, spiders: cutShort.size },
    }));
  }

  allows(job: FleetJob): boolean {
    return !this.#isHalting && (!this.#rulings.doubt || this.#trying.has(job));
  }

  started(job: FleetJob): void {
    if (this.#run.settings.outageWait > 0) this.#rulings.evidence.started(job, this.#world.clock.now());
  }

  /** Call when the running jobs' figures are fresh. */
  watch(): void {
    for (const { job, figures } of this.#run.running.all()) {
      if (figures.contact) this.#rulings.evidence.observe(job, figures.contact, this.#world.clock.now());
    }
  }

  /** True if the guard takes the attempt over, and will finish it. */
  takes(attempt: Attempt, attempted: AttemptResult): boolean {
    if (this.#run.settings.outageWait === 0) return false;
    const { job } = attempt;
    const { result, contact, blockedBy } = attempted;
    const now = this.#world.clock.now();
    const wroteNothing = result.outcome === 'ok' && !contact && (this.#world.network?.wroteNothing(job) ?? false);
    const end = blockedBy ? { result: { ...result, outcome: 'skipped' as const } } : { result, contact, wroteNothing };
    const fate = this.#rulings.ended(job, end, now);
    const trouble = this.#rulings.evidence.suspects.get(job)?.trouble;
    if (this.#trying.delete(job)) this.#rulings.doubt?.probeEnded(trouble?.kind === 'grave', now);
    if (fate === 'judge') return false;
    this.#waiting.set(job, [attempt, attempted]);
    this.#world.record.recordWait(job);
    if (fate || attempt.cancelledFor) this.#finish(job, 'rerun');
    else if (this.#ended.signal.aborted) this.close();
    return true;
  }

  settled(job: FleetJob, { outcome }: JobResult): void {
    this.#rulings.evidence.suspects.delete(job);
    if (this.#trying.delete(job)) this.#rulings.doubt?.probeEnded(false, this.#world.clock.now());
    if (outcome === 'ok' && this.#world.network?.answers) this.#probes.succeeded(job);
  }

  cancel(spider: string | null, reason: ExplainedOutcome): void {
    const [attempt] = [...this.#waiting.values()].find(([{ job }]) => job.spider === spider) ?? [];
    if (!attempt) return;
    attempt.cancelledFor = reason;
    this.#finish(attempt.job, 'rerun');
  }

  /** The run starts nothing more, so what an outage has cut short is left for a resume. */
  close(): void {
    this.#ended.abort();
    const { doubt } = this.#rulings;
    const fate = doubt && (doubt.isConfirmed || !doubt.isThin) ? 'rerun' : 'judge';
    for (const job of [...this.#waiting.keys()]) this.#finish(job, fate);
  }

  /** Call before any job is started. */
  step(): void {
    if (this.#ended.signal.aborted) return;
    const rulings = this.#rulings;
    const now = this.#world.clock.now();
    if (rulings.doubt && rulings.isDoubtOver(rulings.doubt)) this.#endDoubt();
    while (!rulings.doubt) {
      const due = rulings.weigh(() => this.#outlook(), now);
      if (due.length === 0) break;
      for (const job of due) this.#finish(job, 'judge');
    }
    if (rulings.doubt) this.#waitOut(rulings.doubt, now);
  }

  #outlook(): RunOutlook {
    const run = this.#run;
    const [running, queued] = [run.running.size + this.#finishing, run.queue.all()];
    const jobsToCome = running > 0 || queued.some(run.couldStart) ? running + queued.length : 0;
    return { jobsToCome, halt: this.#haltAfter(this.#waiting.size), checkableHosts: this.#probes.toCheck().length };
  }

  #haltAfter(failures: number): RunOutlook['halt'] {
    if (!this.#run.results.couldHalt(failures)) return 'no';
    return isDefaultHalt(this.#run.settings.halt) ? 'default' : 'chosen';
  }

  #waitOut(doubt: Doubt, now: number): void {
    const run = this.#run;
    const { evidence, hasProbeCommand } = this.#rulings;
    const lost = run.running.all().filter(({ job }) => evidence.running.get(job)?.hasLostTouch);
    if (!hasProbeCommand && lost.length >= Math.max(FEWEST_WITNESSES, evidence.running.size)) doubt.confirm();
    if (doubt.isConfirmed) {
      this.#tellOf(doubt);
      const { outageWait } = run.settings;
      if (now - doubt.since >= outageWait * 1000) {
        run.stop(stopForOutage(doubt.cause, outageWait));
        return;
      }
      // They will be run again in any case, and meanwhile each would use up its queue.
      for (const attempt of lost) {
        if (!attempt.stoppedFor && evidence.running.get(attempt.job)?.hasLoss) attempt.stop(CUT_SHORT);
      }
    }
    if (doubt.isProbeDue(now) && !this.#isChecking) this.#probe(doubt, now);
  }

  #probe(doubt: Doubt, now: number): void {
    const run = this.#run;
    const { evidence, hasProbeCommand } = this.#rulings;
    const mayTry = !hasProbeCommand && run.running.size < run.running.slots;
    const mayTryNew = mayTry && this.#haltAfter(this.#waiting.size) !== 'chosen';
    const candidates = {
      canCheck: hasProbeCommand || (!doubt.isOfProxy && this.#probes.toCheck().length > 0),
      queued: mayTryNew ? run.queue.all().filter(run.couldStart) : [],
      waiting: mayTry ? [...this.#waiting.keys()].filter(run.couldStart) : [],
    };
    const probe = this.#probes.choose(doubt, candidates, now);
    if (probe === 'check') void this.#check(doubt);
    else if (probe) {
      this.#trying.add(probe);
      this.#finish(probe, 'rerun');
    } else if (!doubt.isConfirmed && evidence.running.size + this.#finishing + this.#trying.size === 0)
      this.#endDoubt();
  }

  async #check(doubt: Doubt): Promise<void> {
    const { network, clock } = this.#world;
    const { signal } = this.#ended;
    this.#isChecking = true;
    const isUp = await (this.#rulings.hasProbeCommand
      ? network?.runProbe?.(signal)
      : network?.answers?.(this.#probes.toCheck(), signal));
    this.#isChecking = false;
    this.#run.wake();
    if (signal.aborted || doubt !== this.#rulings.doubt) return;
    if (isUp === false) doubt.confirm();
    doubt.probeEnded(false, clock.now());
    // A probe that cannot be run says nothing, so the spiders must tell.
    if (isUp === null) this.#rulings.hasProbeCommand = false;
    if (isUp || (isUp === null && doubt.isThin)) this.#endDoubt();
  }

  #endDoubt(): void {
    this.#trying.clear();
    // The one that failed last goes first, since it is the likeliest to have a dead site.
    for (const [job, fate] of [...this.#rulings.endDoubt(this.#world.clock.now())].reverse()) this.#finish(job, fate);
  }

  #finish(job: FleetJob, fate: Fate): void {
    const [attempt, attempted] = this.#waiting.get(job) ?? [];
    if (!attempt || !attempted) return;
    // No job may start between the failure that halts the run and the halt.
    this.#isHalting ||= fate === 'judge' && this.#haltAfter(this.size) !== 'no';
    this.#waiting.delete(job);
    this.#finishing += 1;
    if (fate === 'rerun') this.#world.network?.discard(job);
    const cutShort = { ...attempted.result, ...CUT_SHORT, seconds: 0, warnings: [] };
    void this.#run.finish(attempt, fate === 'judge' ? attempted : { ...attempted, result: cutShort }).then(() => {
      this.#finishing -= 1;
      this.#isHalting &&= this.#finishing > 0;
      this.#run.wake();
    });
  }

  #tellOf(doubt: Doubt): void {
    if (this.#told === doubt) return;
    this.#told = doubt;
    const wait = formatDuration(this.#run.settings.outageWait);
    const message = `Our own network seems to be down (${doubt.cause}): waiting up to ${wait} for it, and then running again what it cut short.`;
    this.#world.emit({ type: 'notice', message });
  }

  #isoOf(time: number): string {
    const { clock } = this.#world;
    return new Date(clock.date() - clock.now() + time).toISOString();
  }
}
