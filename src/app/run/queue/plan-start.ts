import type { Workspace } from '../../../model/workspace.js';
import { setAfter, startsWithAfter } from '../../../store/start-records.js';
import type { Store } from '../../../store/store.js';
import type { DetachedRunRequest } from '../execute/detached-run.js';
import { checkOptions } from '../plan/check-options.js';
import { withDefaultCluster } from '../plan/open-request.js';
import { planRun, type RunPlan } from '../plan/plan-run.js';
import type { RunRequest } from '../plan/run-request.js';

export interface QueuedRequest extends DetachedRunRequest {
  /** With `run`: resume these of its spiders alone. */
  readonly resumeSpiders?: readonly string[] | undefined;
}

/** What the queue keeps of a start. */
export interface StoredStart {
  /** As it was given, so that a new option needs nothing here. */
  readonly request: QueuedRequest;
  /** Whose checkpoints a resume is to discard, which its jobs no longer tell once they are queued. */
  readonly fresh: readonly string[];
}

/** These choose spiders or set an end. Any other option changes the crawl itself. */
const PLAIN_KEYS: readonly string[] = ['project', 'spiders', 'due', 'until', 'run', 'resumeFailed', 'resumeSpiders'];

export function needsOwnCrawl(request: DetachedRunRequest): boolean {
  return Object.entries(request).some(
    ([key, value]) => !PLAIN_KEYS.includes(key) && value !== undefined && value !== false,
  );
}

export function requestOf({ project, spiders, resumeSpiders, ...given }: QueuedRequest): RunRequest {
  const checked = checkOptions(given, String, 'body.');
  const resume = checked.resume && { ...checked.resume, spiders: resumeSpiders && new Set(resumeSpiders) };
  return withDefaultCluster({ ...checked, resume, project, names: spiders });
}

/** A start is planned twice: at once, so that a bad one is refused, and again when its turn has come. */
export function planStart(
  workspace: Workspace,
  store: Store,
  request: QueuedRequest,
  askedAt: number,
  turn?: Pick<RunRequest, 'queued' | 'begun'>,
): Promise<RunPlan> {
  return planRun(workspace, store, { ...requestOf(request), ...turn }, askedAt);
}

/** The members of a circle are not among the jobs, so no two starts wait for each other. */
export function storedAfter({ fleet }: RunPlan): string | null {
  const entries = fleet.jobs.flatMap(({ spider, after }) => (after.length > 0 ? [[spider, after]] : []));
  return entries.length > 0 ? JSON.stringify(Object.fromEntries(entries)) : null;
}

/** Frees earlier starts of the waits that the definitions no longer have, which could make a circle with this one's. */
export function dropOutdatedWaits(store: Store, { project, source }: RunPlan): void {
  const current = new Map(source.loaded.spiders.map(({ name, after }) => [name, after]));
  for (const { run, after } of startsWithAfter(store, project)) {
    const waits = Object.entries<string[]>(JSON.parse(after));
    const kept = waits.map(([spider, names]) => [spider, names.filter((name) => current.get(spider)?.includes(name))]);
    const text = JSON.stringify(Object.fromEntries(kept));
    if (text !== after) setAfter(store, run, text);
  }
}

/** How many jobs may run in the workspace, this start's first included. */
export function slotsFor({ fleet: { capacity, settings }, sizing, cluster }: RunPlan): number {
  if (cluster) return Math.max(1, Math.min(sizing.jobs, capacity.budget.maxJobs));
  // These two go by the size of one run, which says nothing of a queue.
  return ['all', 'auto'].includes(settings.jobs.kind) ? sizing.formulaJobs : sizing.jobs;
}
