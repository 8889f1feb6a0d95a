import { errorMessage } from '../../../errors/user-error.js';
import { blockedBy } from '../../../fleet/policy/dependencies.js';
import { nextDueAt } from '../../../fleet/policy/due.js';
import type { SpiderSummary } from '../../../model/project.js';
import type { Workspace } from '../../../model/workspace.js';
import { spiderHealthIn } from '../../../store/health-records.js';
import { spidersUnderWay } from '../../../store/live-jobs.js';
import { pausedSpiders } from '../../../store/mark-records.js';
import type { Store } from '../../../store/store.js';
import { type DefinedProject, definedProjects } from '../../report/defined-projects.js';
import { restingSpiders } from '../../report/resting-spiders.js';
import { recordDeadRuns } from '../record/dead-runs.js';
import { startDetachedRun } from './detached-run.js';

const TICK_MS = 5000;
/** A large fleet is looked at less often, so that looking takes a hundredth of the time at most. */
const COST_FACTOR = 100;
const LONGEST_TICK_MS = 60_000;
const REST_AFTER_FAILED_START_MS = 60_000;

export interface SchedulerListener {
  started(project: string, run: string): void;
  warn(line: string): void;
}

/** `resting` says that some are due but left out, so that the rest have to be named. */
export function spidersToFire(
  store: Store,
  { project, spiders }: DefinedProject,
  now: number,
): { due: string[]; resting: boolean } {
  if (!spiders.some(({ schedule }) => schedule !== null)) return { due: [], resting: false };
  const healthByName = new Map(spiderHealthIn(store, project).map((health) => [health.spider, health]));
  const taken = new Set([...spidersUnderWay(store, project), ...pausedSpiders(store, project)]);
  const isDue = (spider: SpiderSummary): boolean =>
    (nextDueAt(spider, healthByName.get(spider.name)) ?? Number.POSITIVE_INFINITY) <= now;
  const scheduled = spiders.filter(({ active, schedule }) => active && schedule !== null);
  const wanted = spiders.filter((spider) => spider.active && !taken.has(spider.name) && isDue(spider));
  const failed = scheduled.filter((spider) => healthByName.get(spider.name)?.failuresInRow && !isDue(spider));
  const blocked = blockedBy(
    new Set(failed.map(({ name }) => name)),
    wanted.map(({ name, after }) => ({ spider: name, after })),
  );
  const due = wanted.map(({ name }) => name).filter((name) => !blocked.has(name));
  if (due.length === 0) return { due, resting: false };
  const resting = restingSpiders(store, project, (spider) => healthByName.get(spider)?.lastEndedAt, now);
  const ready = due.filter((name) => !resting.has(name));
  return { due: ready, resting: ready.length < due.length };
}

/**
 * Starts `parallel-crawl PROJECT --due` whenever a project has a due spider, until the returned function is called.
 * It keeps no record of its own: the runs' claims make each slot fire once, beside cron or another server.
 */
export function startScheduler(workspace: Workspace, store: Store, listener: SchedulerListener): () => void {
  /** By project: infinity while its run is starting. */
  const notBefore = new Map<string, number>();
  const lastWarnings = new Map<string, string>();
  let timer: NodeJS.Timeout | undefined;
  let isStopped = false;

  function warnOnce(subject: string, reason: string): void {
    if (isStopped || lastWarnings.get(subject) === reason) return;
    lastWarnings.set(subject, reason);
    listener.warn(`the schedules of ${subject} cannot fire: ${reason}`);
  }

  async function fire(project: string, spiders: string[] | undefined): Promise<void> {
    notBefore.set(project, Number.POSITIVE_INFINITY);
    const start = await startDetachedRun(workspace, store, { project, spiders, due: true }).catch((error) => ({
      run: null,
      reason: errorMessage(error),
      idle: false,
    }));
    const hasFailed = start.run === null && !start.idle;
    notBefore.set(project, performance.now() + (hasFailed ? REST_AFTER_FAILED_START_MS : 0));
    if (hasFailed) warnOnce(project, start.reason);
    if (start.run === null) return;
    lastWarnings.delete(project);
    listener.started(project, start.run);
  }

  async function tick(): Promise<void> {
    const began = performance.now();
    try {
      recordDeadRuns(workspace, store);
      for (const defined of await definedProjects(workspace, store)) {
        const { project, fault } = defined;
        if (fault !== null) warnOnce(project, fault);
        if (fault !== null || isStopped || (notBefore.get(project) ?? 0) > began) continue;
        const { due, resting } = spidersToFire(store, defined, Date.now());
        if (due.length > 0) void fire(project, resting ? due : undefined);
      }
    } catch (error) {
      warnOnce('this workspace', errorMessage(error));
    }
    const waitMs = Math.min(Math.max((performance.now() - began) * COST_FACTOR, TICK_MS), LONGEST_TICK_MS);
    if (!isStopped) timer = setTimeout(tick, waitMs);
  }

  void tick();
  return () => {
    isStopped = true;
    clearTimeout(timer);
  };
}
