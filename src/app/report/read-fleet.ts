import { setImmediate as nextTurn } from 'node:timers/promises';
import { nextDueAt } from '../../fleet/policy/due.js';
import type { FleetCause, FleetOverview, FleetSpider } from '../../model/fleet-views.js';
import { faultOfSpider, scheduleText } from '../../model/project.js';
import { CATEGORIES, type Category, categoryOf, SPIDER_STATES, type SpiderState } from '../../model/spider-states.js';
import { isoTime } from '../../model/units.js';
import type { Workspace } from '../../model/workspace.js';
import { type LiveJob, liveJobs } from '../../store/live-jobs.js';
import type { Store } from '../../store/store.js';
import { hookWarningsIn } from '../hooks/hook-results.js';
import {
  type Classification,
  classify,
  DEFAULT_EXPECTED_WITHIN_MS,
  hasFaded,
  type SpiderSituation,
} from './classify.js';
import type { DefinedProject } from './defined-projects.js';
import { reportOn } from './project-report.js';
import { restingSpiders } from './resting-spiders.js';
import { situationsIn } from './situations.js';

const SLICE = 500;
const NEEDS_ATTENTION: readonly SpiderState[] = ['held', 'broken', 'invalid', 'degraded', 'overdue'];

export interface FleetSnapshot extends Pick<FleetOverview, 'at' | 'hookWarnings'> {
  readonly projects: readonly DefinedProject[];
  /** Those that need attention first. */
  readonly spiders: readonly FleetSpider[];
  /** The gravest first. */
  readonly causes: readonly FleetCause[];
}

interface Moment {
  readonly now: number;
  readonly job: LiveJob | undefined;
  readonly restsUntil: number | undefined;
}

/** A definition that needs a command is no fault while runs with `--exec` give it one. */
function faultOf({ summary, health }: SpiderSituation): string | null {
  if (!summary?.active) return null;
  return health?.recent[0]?.reason === null ? summary.invalid : faultOfSpider(summary);
}

function rowOf(situation: SpiderSituation, classified: Classification, { now, job, restsUntil }: Moment): FleetSpider {
  const { project, spider, summary, health, pause, heldVersion } = situation;
  const { section, entry } = classified;
  const fault = faultOf(situation);
  const state = fault ? 'invalid' : classified.state;
  const warnings = state === 'inactive' ? [] : entry.warnings;
  const hasFault = NEEDS_ATTENTION.includes(state) || warnings.length > 0;
  const recent = health?.recent ?? [];
  const held = recent[0]?.reason === 'held' && heldVersion !== null;
  const dueAt = summary?.active && summary.schedule && pause?.run !== null ? nextDueAt(summary, health) : null;
  const isExplained = state !== 'inactive' && (!job || hasFault || pause);
  return {
    project,
    spider,
    state: job && job.state !== 'done' ? job.state : state,
    attention: hasFault && section !== 'muted',
    section,
    category: categoryOf(state, section, held),
    reason: fault ? 'invalid' : (recent[0]?.reason ?? null),
    detail: isExplained ? (fault ?? entry.detail) : null,
    held,
    heldVersion: heldVersion ?? null,
    warnings,
    mute: entry.mute,
    pausedSince: entry.pausedSince ?? null,
    failuresInRow: health?.failuresInRow ?? 0,
    lastOkAt: entry.lastOkAt,
    lastEndedAt: isoTime(health?.lastEndedAt),
    lastRun: recent[0]?.run ?? null,
    run: entry.run,
    itemTrend: recent.map(({ items }) => items).reverse(),
    schedule: scheduleText(summary?.schedule),
    nextDueAt: isoTime(dueAt === 0 ? now : dueAt),
    restsUntil: dueAt === null ? null : isoTime(restsUntil),
    command: summary?.command !== null,
    tags: summary?.tags ?? [],
    live: job ? { run: job.run, pages: job.pages, items: job.items } : null,
  };
}

function rankOf({ attention, state, category }: FleetSpider): number {
  // A fault that is known comes after what is running or has not run.
  const place = SPIDER_STATES.indexOf(category === 'muted' ? 'new' : state);
  return place + (attention ? 0 : SPIDER_STATES.length);
}

/** Every spider of these projects. It reads their health, never the history, and lets other work in between slices. */
export async function readFleet(
  workspace: Workspace,
  store: Store,
  projects: readonly DefinedProject[],
  now: number,
): Promise<FleetSnapshot> {
  const spiders: FleetSpider[] = [];
  const causes: FleetCause[] = [];
  await nextTurn();
  const live = liveJobs(store);
  for (const { project, spiders: summaries } of projects) {
    const jobs = new Map(live.filter((job) => job.project === project).map((job) => [job.spider, job]));
    const situations = new Map(
      situationsIn(workspace, store, project, summaries, jobs.keys()).map((each) => [each.spider, each]),
    );
    const rests = restingSpiders(store, project, (spider) => situations.get(spider)?.health?.lastEndedAt, now);
    const classified: Classification[] = [];
    const categories = new Map<string, Category>();
    for (const [spider, situation] of situations) {
      const job = jobs.get(spider);
      if (!job && hasFaded(situation, now)) continue;
      if (classified.length % SLICE === 0) await nextTurn();
      const classification = classify(situation, { now, expectedWithinMs: DEFAULT_EXPECTED_WITHIN_MS });
      const row = rowOf(situation, classification, { now, job, restsUntil: rests.get(spider) });
      classified.push(classification);
      categories.set(spider, row.category);
      spiders.push(row);
    }
    for (const cause of reportOn(project, classified).causes)
      causes.push({ ...cause, project, category: categories.get(cause.spiders[0] ?? '') ?? 'broken' });
  }
  return {
    at: new Date(now).toISOString(),
    projects,
    spiders: spiders.sort((a, b) => rankOf(a) - rankOf(b)),
    causes: causes.sort((a, b) => CATEGORIES.indexOf(a.category) - CATEGORIES.indexOf(b.category) || b.count - a.count),
    hookWarnings: projects
      .map(({ project }) => ({ project, warnings: hookWarningsIn(store, project) }))
      .filter(({ warnings }) => warnings.length > 0),
  };
}
