import { setImmediate as nextTurn } from 'node:timers/promises';
import { nextDueAt } from '../../fleet/policy/due.js';
import type { FleetSpider } from '../../model/fleet-views.js';
import { faultOfSpider, scheduleText } from '../../model/project.js';
import { SPIDER_STATES, type SpiderState } from '../../model/spider-states.js';
import { isoTime } from '../../model/units.js';
import { type LiveJob, liveJobs } from '../../store/live-jobs.js';
import type { Store } from '../../store/store.js';
import { classify, DEFAULT_EXPECTED_WITHIN_MS, hasFaded, type SpiderSituation } from './classify.js';
import type { DefinedProject } from './defined-projects.js';
import { situationsIn } from './situations.js';

const SLICE = 500;
const NEEDS_ATTENTION: readonly SpiderState[] = ['held', 'broken', 'invalid', 'degraded', 'overdue'];

function rowOf(situation: SpiderSituation, job: LiveJob | undefined, now: number): FleetSpider {
  const { project, spider, summary, health, pause } = situation;
  const classified = classify(situation, { now, expectedWithinMs: DEFAULT_EXPECTED_WITHIN_MS });
  const { section, entry } = classified;
  // The server cannot start a definition that needs a command, though a run with --exec can.
  const fault = summary?.active ? faultOfSpider(summary) : null;
  const state = fault ? 'invalid' : classified.state;
  const warnings = state === 'inactive' ? [] : entry.warnings;
  const attention = NEEDS_ATTENTION.includes(state) || warnings.length > 0;
  const recent = health?.recent ?? [];
  const dueAt = summary?.active && summary.schedule && pause?.run !== null ? nextDueAt(summary, health) : null;
  const isExplained = state !== 'inactive' && (!job || attention || pause);
  return {
    project,
    spider,
    state: job && job.state !== 'done' ? job.state : state,
    attention,
    section,
    reason: fault ? 'invalid' : (recent[0]?.reason ?? null),
    detail: isExplained ? (fault ?? entry.detail) : null,
    held: recent[0]?.reason === 'held',
    warnings,
    pausedSince: entry.pausedSince ?? null,
    failuresInRow: health?.failuresInRow ?? 0,
    lastOkAt: entry.lastOkAt,
    lastEndedAt: isoTime(health?.lastEndedAt),
    lastRun: recent[0]?.run ?? null,
    itemTrend: recent.map(({ items }) => items).reverse(),
    schedule: scheduleText(summary?.schedule),
    nextDueAt: isoTime(dueAt === 0 ? now : dueAt),
    command: summary?.command !== null,
    tags: summary?.tags ?? [],
    live: job ? { run: job.run, pages: job.pages, items: job.items } : null,
  };
}

function rankOf({ attention, state }: FleetSpider): number {
  return SPIDER_STATES.indexOf(state) + (attention ? 0 : SPIDER_STATES.length);
}

/**
 * Every spider of these projects, those that need attention first. It reads standings, never the history, and lets
 * other work in between slices.
 */
export async function fleetSpiders(
  store: Store,
  projects: readonly DefinedProject[],
  now: number,
): Promise<FleetSpider[]> {
  const rows: FleetSpider[] = [];
  await nextTurn();
  const live = liveJobs(store);
  for (const { project, spiders } of projects) {
    const jobs = new Map(live.filter((job) => job.project === project).map((job) => [job.spider, job]));
    for (const [index, situation] of situationsIn(store, project, spiders, jobs.keys()).entries()) {
      if (index % SLICE === 0) await nextTurn();
      const job = jobs.get(situation.spider);
      if (job || !hasFaded(situation, now)) rows.push(rowOf(situation, job, now));
    }
  }
  return rows.sort((a, b) => rankOf(a) - rankOf(b));
}
