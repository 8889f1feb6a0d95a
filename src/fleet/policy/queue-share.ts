// How the starts of the queue share the budget with each other, and with the runs that cron starts.

export interface SlotUse {
  /** The jobs that run on this machine. */
  readonly jobs: readonly { readonly run: string; readonly startedAt: number | null }[];
  /** The live runs that came from the queue. `local` is 0 for one on a cluster. */
  readonly taken: readonly { readonly run: string; readonly local: 0 | 1; readonly startedAt: number }[];
}

export interface NextStart {
  readonly slots: number;
  readonly local: 0 | 1;
  readonly askedAt: number;
}

/** Every run may start one job whatever the others do, so a run from the queue counts for one even between jobs. */
function runsBetweenJobs({ jobs, taken }: SlotUse): SlotUse['taken'] {
  return taken.filter(({ run, local }) => local && !jobs.some((job) => job.run === run));
}

export function hasRoomFor(next: NextStart, use: SlotUse): boolean {
  if (!next.local) return use.taken.length < next.slots;
  if (use.jobs.length + runsBetweenJobs(use).length < next.slots) return true;
  // A run with a `-j` of its own leaves no slot free, and would keep the queue waiting all night.
  const wasPassedOver = use.jobs.some(({ startedAt }) => (startedAt ?? 0) > next.askedAt);
  return wasPassedOver && use.taken.length === 0 && next.slots > 1;
}

/** What a run must count as taken, beyond the jobs of others. It leaves one slot free until the queue has got one. */
export function slotsKeptForQueue(
  own: { readonly id: string; readonly startedAt: number },
  use: SlotUse,
  next: NextStart | undefined,
): number {
  const isServed = use.taken.some(({ startedAt }) => startedAt > own.startedAt);
  return runsBetweenJobs(use).filter(({ run }) => run !== own.id).length + (next?.local && !isServed ? 1 : 0);
}
