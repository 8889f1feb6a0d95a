import { isOverdue, nextDueAt } from '../../fleet/policy/due.js';
import type { ProjectReport, ReportEntry, ReportSection } from '../../model/fleet-report.js';
import type { SpiderSummary } from '../../model/project.js';
import { DAY_MS, HOUR_MS, isoTime } from '../../model/units.js';
import type { StoredHealth } from '../../store/health-records.js';
import { formatDuration } from '../../text/duration.js';
import { localTime } from '../../text/wording.js';

/** A night and a half: a nightly spider is missed on the first morning, and a slow night raises no alarm. */
export const DEFAULT_EXPECTED_WITHIN_MS: number = 36 * HOUR_MS;
/** A name with no definition is known only from its runs, so one that is no longer run has to fade away. */
const UNDEFINED_FADES_AFTER_MS = 14 * DAY_MS;
export const PAUSED_DETAIL = 'paused over the API';

export interface ReportClock {
  readonly now: number;
  /** For spiders without a schedule. */
  readonly expectedWithinMs: number;
  /** Spiders of a live run, which are not overdue however long it takes. */
  readonly underWay?: ReadonlySet<string>;
  /** Spiders paused over the API, which no schedule starts. */
  readonly paused?: ReadonlySet<string>;
}

interface Finding {
  readonly section: ReportSection;
  readonly entry?: Partial<ReportEntry>;
}

const STILL_TO_COME: Finding = { section: 'notRun', entry: { detail: 'not yet; it is running or queued now' } };

export function classifySpiders(
  project: string,
  spiders: readonly SpiderSummary[],
  healths: readonly StoredHealth[],
  clock: ReportClock,
): ProjectReport {
  const report: ProjectReport = {
    project,
    newlyBroken: [],
    stillBroken: [],
    timingOut: [],
    recovered: [],
    overdue: [],
    notRun: [],
    healthy: 0,
  };
  const summaries = new Map(spiders.map((spider) => [spider.name, spider]));
  const known = new Map(healths.map((health) => [health.spider, health]));
  for (const name of [...new Set([...summaries.keys(), ...known.keys()])].sort()) {
    const health = known.get(name);
    if (!(summaries.get(name)?.active ?? !hasFaded(health, clock.now))) continue;
    const finding = findingOn(summaries.get(name), health, clock);
    if (finding) report[finding.section].push({ ...entryOf(name, health), ...finding.entry });
    else report.healthy += 1;
  }
  return report;
}

export function hasFaded(health: StoredHealth | undefined, now: number): boolean {
  return now - (health?.lastEndedAt ?? now) > UNDEFINED_FADES_AFTER_MS;
}

export function findingOn(
  spider: SpiderSummary | undefined,
  health: StoredHealth | undefined,
  clock: ReportClock,
): Finding | null {
  const [latest, previous] = health?.recent ?? [];
  if (health && latest?.reason) {
    const streak = health.recent.findIndex(({ reason }) => reason !== 'timeout');
    const timeouts = streak === -1 ? Math.max(health.recent.length, health.failuresInRow) : streak;
    if (timeouts >= 2) return { section: 'timingOut', entry: { runs: timeouts } };
    return { section: health.failuresInRow > 1 ? 'stillBroken' : 'newlyBroken' };
  }
  const lateness =
    spider?.schedule && health && latest ? latenessBySchedule(spider, health, clock) : absenceOf(health, clock);
  if (lateness && clock.underWay?.has(spider?.name ?? health?.spider ?? '')) return STILL_TO_COME;
  return lateness ?? (previous?.reason ? { section: 'recovered', entry: { reason: previous.reason } } : null);
}

function latenessBySchedule(spider: SpiderSummary, health: StoredHealth, clock: ReportClock): Finding | null {
  const { now, underWay, paused } = clock;
  const dueAt = nextDueAt(spider, health);
  if (dueAt === null || dueAt > now || underWay?.has(spider.name)) return null;
  if (paused?.has(spider.name)) return { section: 'notRun', entry: { detail: PAUSED_DETAIL } };
  if (!isOverdue(spider, health, dueAt, now)) return leftBehind(health);
  const detail = `due since ${localTime(dueAt)}, ${formatDuration((now - dueAt) / 1000)} ago`;
  const why = leftBehind(health)?.entry;
  return {
    section: 'overdue',
    entry: { ...why, detail: why ? `${detail}; ${why.detail}` : detail, dueAt: new Date(dueAt).toISOString() },
  };
}

function leftBehind({ leftByRun: run }: StoredHealth): Finding | null {
  return run ? { section: 'notRun', entry: { run, detail: `run ${run} ended without it` } } : null;
}

function absenceOf(health: StoredHealth | undefined, { now, expectedWithinMs }: ReportClock): Finding | null {
  if (health?.leftByRun) return leftBehind(health);
  const latest = health?.recent[0];
  if (!latest) return { section: 'notRun', entry: { detail: 'it has never run' } };
  if (now - latest.endedAt <= expectedWithinMs) return null;
  return { section: 'notRun', entry: { detail: `it last ran ${formatDuration((now - latest.endedAt) / 1000)} ago` } };
}

function entryOf(spider: string, health: StoredHealth | undefined): ReportEntry {
  return {
    spider,
    reason: health?.recent[0]?.reason ?? null,
    detail: health?.detail ?? null,
    runs: health?.failuresInRow ?? 0,
    brokenSince: isoTime(health?.brokenSince),
    lastOkAt: isoTime(health?.lastOkAt),
    run: health?.recent[0]?.run ?? null,
  };
}
