// Which attempts are judged, which wait, and which are run again for nothing. Times are in milliseconds.
import { Doubt, FEWEST_WITNESSES } from './outage-doubt.js';
import { OutageEvidence, type WatchedJob } from './outage-evidence.js';
import type { AttemptEnd } from './outage-signs.js';

export type Fate = 'judge' | 'rerun';

/** A doubt, and what came of it. */
export interface Episode<Job> {
  readonly doubt: Doubt;
  endedAt: number | null;
  readonly cutShort: Set<Job>;
  /** How many of those went well the next time. */
  mended: number;
}

export interface RunOutlook {
  /** Jobs that are running, or may yet start without the suspects. */
  readonly jobsToCome: number;
  /** Whether to count the suspects as failures would trigger the halt rule, and whether the operator chose that. */
  readonly halt: 'no' | 'default' | 'chosen';
  /** How many hosts a check could try. */
  readonly checkableHosts: number;
}

export class OutageRulings<Job extends WatchedJob & { readonly writesOutput: boolean }> {
  readonly evidence: OutageEvidence<Job> = new OutageEvidence();
  /** With `--probe`, which alone says whether the network is up. */
  hasProbeCommand: boolean;
  readonly #episodes: Episode<Job>[] = [];
  /** Jobs that ran through an episode that is over. They are run again if they turn out to be the worse for it. */
  readonly #ranThrough = new Map<Job, Episode<Job>>();

  constructor(hasProbeCommand: boolean) {
    this.hasProbeCommand = hasProbeCommand;
  }

  get doubt(): Doubt | null {
    return this.#open?.doubt ?? null;
  }

  /** One that was over before a probe could confirm it shows in the spiders that it had only seemed to break. */
  get outages(): Episode<Job>[] {
    return this.#episodes.filter(({ doubt, mended }) => doubt.isConfirmed || mended >= FEWEST_WITNESSES);
  }

  get #open(): Episode<Job> | null {
    const last = this.#episodes.at(-1);
    return last?.endedAt === null ? last : null;
  }

  /** Null while it must wait, as a suspect. */
  ended(job: Job, end: AttemptEnd, now: number): Fate | null {
    const startedAt = this.evidence.running.get(job)?.startedAt ?? now;
    const earlier = this.#ranThrough.get(job);
    this.#ranThrough.delete(job);
    const suspect = this.evidence.ended(job, end, now);
    const episode = this.#open ?? earlier;
    if (!suspect) {
      // A command that tells nothing of its requests may have written a part for the whole.
      const isUnknown = end.result.outcome === 'ok' && !end.contact && job.command !== null && job.writesOutput;
      if (isUnknown && episode?.doubt.isConfirmed && startedAt < episode.doubt.since)
        return this.#rerun(job, episode, now);
      const cutIn = this.#episodes.findLast(({ cutShort }) => cutShort.has(job));
      if (cutIn && end.result.outcome === 'ok') cutIn.mended += 1;
      return 'judge';
    }
    const isVague = suspect.trouble.kind === 'vague';
    if (!this.#open && earlier && (earlier.doubt.isConfirmed || !isVague)) return this.#rerun(job, earlier, now);
    if (!this.#open && isVague && !this.hasProbeCommand) return 'judge';
    this.evidence.suspects.set(job, suspect);
    if (!isVague) this.#open?.cutShort.add(job);
    return null;
  }

  /** While there is no doubt: raises one, or else gives the suspects that are to be judged. */
  weigh(outlook: () => RunOutlook, now: number): Job[] {
    const { evidence } = this;
    const suspects = [...evidence.suspects];
    const cleared = suspects.filter(([, { endedAt, trouble }]) => evidence.workedAfter(endedAt, trouble.isOfProxy));
    if (cleared.length > 0 && !this.hasProbeCommand) return this.#taken(cleared);
    const witnesses = evidence.witnesses().length;
    if (witnesses >= FEWEST_WITNESSES || (this.hasProbeCommand && suspects.length > 0)) return this.#raiseDoubt(now);
    if (suspects.length === 0) return [];

    const { jobsToCome, halt, checkableHosts } = outlook();
    const mustHalt = halt === 'chosen' || (halt === 'default' && witnesses === 0);
    const isAllKnown = mustHalt || jobsToCome === 0 || witnesses + jobsToCome < FEWEST_WITNESSES;
    const due = suspects.filter(([, suspect]) => isAllKnown || evidence.hasWaitedEnough(suspect, now));
    const news = due.filter(([, { isNews, trouble }]) => isNews && !trouble.isOfProxy).length;
    const isWorthACheck = news > 0 && checkableHosts > 0 && news + checkableHosts >= FEWEST_WITNESSES;
    return isWorthACheck ? this.#raiseDoubt(now) : this.#taken(due);
  }

  /** Whether the jobs themselves have put an end to the doubt. */
  isDoubtOver({ since, isOfProxy, isConfirmed, isThin }: Doubt): boolean {
    if (this.hasProbeCommand) return false;
    if (this.evidence.workedAfter(since, isOfProxy)) return true;
    // Jobs whose hosts were not known while they ran may turn out to share one.
    const isLosing = [...this.evidence.running.values()].some(({ hasLoss }) => hasLoss);
    return !isConfirmed && !isThin && !isLosing && this.evidence.witnesses().length < FEWEST_WITNESSES;
  }

  /** The network works. Gives each suspect's fate. */
  endDoubt(now: number): Map<Job, Fate> {
    const episode = this.#open;
    const fates = new Map<Job, Fate>();
    if (!episode) return fates;
    const { isConfirmed, isThin } = episode.doubt;
    // It may have been down for a moment only, so those that raised the doubt get one more chance.
    const getsChance = (job: Job): boolean => !isThin && !this.evidence.wasRerun(job);
    for (const [job, watch] of this.evidence.running) {
      watch.isExplained = watch.hasLostTouch;
      if (isConfirmed || (watch.hasLoss && getsChance(job))) this.#ranThrough.set(job, episode);
    }
    for (const [job, { trouble }] of this.evidence.suspects) {
      const isRerun = isConfirmed || (trouble.kind !== 'vague' && getsChance(job));
      fates.set(job, isRerun ? this.#rerun(job, episode, now) : 'judge');
    }
    this.evidence.suspects.clear();
    episode.endedAt = now;
    return fates;
  }

  #raiseDoubt(now: number): Job[] {
    const suspects = [...this.evidence.suspects];
    const doubt = new Doubt(this.evidence.witnesses(), suspects.at(-1)?.[1].trouble.cause ?? 'no answer', now);
    this.#episodes.push({ doubt, endedAt: null, cutShort: new Set(suspects.map(([job]) => job)), mended: 0 });
    return [];
  }

  #rerun(job: Job, { doubt, cutShort }: Episode<Job>, now: number): Fate {
    cutShort.add(job);
    this.evidence.noteRerun(job, doubt.isConfirmed, now);
    return 'rerun';
  }

  #taken(suspects: readonly (readonly [Job, unknown])[]): Job[] {
    for (const [job] of suspects) this.evidence.suspects.delete(job);
    return suspects.map(([job]) => job);
  }
}
