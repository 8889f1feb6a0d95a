import { setImmediate as nextTurn } from 'node:timers/promises';
import { nextDueAt } from '../../fleet/policy/due.js';
import type { ReportEntry, ReportSection } from '../../model/fleet-report.js';
import { type FleetSpider, SPIDER_STATES, type SpiderState } from '../../model/fleet-views.js';
import type { SpiderSummary } from '../../model/project.js';
import { faultOfSpider, scheduleText } from '../../model/project.js';
import { isoTime } from '../../model/units.js';
import { type StoredHealth, spiderHealthIn } from '../../store/health-records.js';
import { type LiveJob, liveJobs } from '../../store/live-jobs.js';
import { pausedSpiders } from '../../store/mark-records.js';
import type { Store } from '../../store/store.js';
import { DEFAULT_EXPECTED_WITHIN_MS, findingOn, hasFaded, PAUSED_DETAIL } from './classify.js';
import type { DefinedProject } from './defined-projects.js';

const SLICE = 500;
const NEEDS_ATTENTION: readonly SpiderState[] = ['held', 'broken', 'invalid', 'overdue'];

interface Facts {
  readonly project: string;
  readonly spider: string;
  /** Absent for a name that was only ever given to a command. */
  readonly summary: SpiderSummary | undefined;
  readonly stored: StoredHealth | undefined;
  readonly job: LiveJob | undefined;
  /** Paused over the API, so that no schedule starts it. */
  readonly isPaused: boolean;
}

interface Health {
  readonly state: SpiderState;
  readonly section: ReportSection | null;
  readonly detail: ReportEntry['detail'];
}

function healthOf({ spider, summary, stored, job, isPaused }: Facts, now: number): Health {
  if (summary?.active === false) return { state: 'inactive', section: null, detail: null };
  const underWay = job && new Set([spider]);
  const paused = isPaused ? new Set([spider]) : undefined;
  const finding = findingOn(summary, stored, { now, expectedWithinMs: DEFAULT_EXPECTED_WITHIN_MS, underWay, paused });
  const section = finding?.section ?? null;
  const fault = summary && faultOfSpider(summary);
  if (fault) return { state: 'invalid', section, detail: fault };
  const latest = stored?.recent[0];
  const detail = finding?.entry?.detail ?? stored?.detail ?? null;
  if (latest?.reason) return { state: latest.reason === 'held' ? 'held' : 'broken', section, detail };
  if (isPaused) return { state: 'paused', section, detail: PAUSED_DETAIL };
  return { state: section === 'overdue' ? 'overdue' : latest ? 'ok' : 'new', section, detail };
}

function rowOf(facts: Facts, now: number): FleetSpider {
  const { project, spider, summary, stored, job } = facts;
  const { state, section, detail } = healthOf(facts, now);
  const recent = stored?.recent ?? [];
  const dueAt = summary?.active && summary.schedule && !facts.isPaused ? nextDueAt(summary, stored) : null;
  return {
    project,
    spider,
    state: job && job.state !== 'done' ? job.state : state,
    attention: NEEDS_ATTENTION.includes(state),
    section,
    reason: state === 'invalid' ? 'invalid' : (recent[0]?.reason ?? null),
    detail: job && !NEEDS_ATTENTION.includes(state) ? null : detail,
    held: recent[0]?.reason === 'held',
    failuresInRow: stored?.failuresInRow ?? 0,
    lastOkAt: isoTime(stored?.lastOkAt),
    lastEndedAt: isoTime(stored?.lastEndedAt),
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
    const summaries = new Map(spiders.map((summary) => [summary.name, summary]));
    const healthByName = new Map(spiderHealthIn(store, project).map((stored) => [stored.spider, stored]));
    const jobs = new Map(live.filter((job) => job.project === project).map((job) => [job.spider, job]));
    const paused = pausedSpiders(store, project);
    const names = [...new Set([...summaries.keys(), ...healthByName.keys(), ...jobs.keys()])].sort();
    for (const [index, spider] of names.entries()) {
      if (index % SLICE === 0) await nextTurn();
      const [summary, stored, job] = [summaries.get(spider), healthByName.get(spider), jobs.get(spider)];
      if (!summary && !job && hasFaded(stored, now)) continue;
      rows.push(rowOf({ project, spider, summary, stored, job, isPaused: paused.has(spider) }, now));
    }
  }
  return rows.sort((a, b) => rankOf(a) - rankOf(b));
}
