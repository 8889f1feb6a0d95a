// How a spider stands. The report, the dashboard, `crawlctl list` and the metrics all go by this.

import { isOverdue, nextDueAt } from '../../fleet/policy/due.js';
import type { ReportEntry } from '../../model/fleet-report.js';
import type { Mute } from '../../model/mutes.js';
import type { SpiderSummary } from '../../model/project.js';
import type { PastResult } from '../../model/spider-health.js';
import type { ReportSection, SpiderState } from '../../model/spider-states.js';
import { DAY_MS, HOUR_MS, isoTime } from '../../model/units.js';
import type { StoredHealth } from '../../store/health-records.js';
import { formatDuration } from '../../text/duration.js';
import { localTime } from '../../text/wording.js';

/** A night and a half: a nightly spider is missed on the first morning, and a slow night raises no alarm. */
export const DEFAULT_EXPECTED_WITHIN_MS: number = 36 * HOUR_MS;
/** A name with no definition is known only from its runs, so one that is no longer run has to fade away. */
const UNDEFINED_FADES_AFTER_MS = 14 * DAY_MS;

const HOLD_GONE = 'its held crawl was deleted, so nothing of it was published; run the spider again';

export interface Pause {
  readonly since: number | null;
  /** The live run in which it waits. Null for a pause over the API, which holds between runs. */
  readonly run: string | null;
}

export interface SpiderSituation {
  readonly project: string;
  readonly spider: string;
  /** Absent for a name that was only ever given to a command. */
  readonly summary: SpiderSummary | undefined;
  readonly health: StoredHealth | undefined;
  /** A live run has it, so it is not overdue however long that takes. */
  readonly isUnderWay: boolean;
  readonly pause: Pause | undefined;
  readonly mute?: Mute | undefined;
  /** The project's latest `scrapy list` failed. */
  readonly isListingBroken?: boolean;
  /** Only if its last crawl was held. Null once that crawl has been deleted or turned down. */
  readonly heldVersion?: string | null | undefined;
}

export interface ReportClock {
  readonly now: number;
  /** For spiders without a schedule. */
  readonly expectedWithinMs: number;
}

export interface Classification {
  readonly state: SpiderState;
  /** Null for one that the report only counts as healthy, or leaves out as inactive. */
  readonly section: ReportSection | null;
  readonly entry: ReportEntry;
}

type Placing = Pick<Classification, 'state' | 'section'> & Partial<ReportEntry>;

export function classify(situation: SpiderSituation, clock: ReportClock): Classification {
  const { spider, health, pause, mute } = situation;
  const { state, section, ...particulars } = placingOf(situation, clock);
  const entry: ReportEntry = {
    spider,
    reason: health?.recent[0]?.reason ?? null,
    detail: health?.detail ?? null,
    runs: health?.failuresInRow ?? 0,
    brokenSince: isoTime(health?.brokenSince),
    lastOkAt: isoTime(health?.lastOkAt),
    run: health?.recent[0]?.run ?? null,
    warnings: health?.warnings ?? [],
    degradedSince: isoTime(health?.degradedSince),
    ...(pause && { pausedSince: isoTime(pause.since) }),
    ...particulars,
  };
  if (!mute || state === 'inactive') return { state, section, entry };
  const shown = { since: new Date(mute.since).toISOString(), until: isoTime(mute.until), note: mute.note };
  const reason = health?.recent[0]?.reason ?? null;
  return { state, section: 'muted', entry: { ...entry, reason, isNew: undefined, mute: shown } };
}

export function hasFaded({ summary, health, isUnderWay }: SpiderSituation, now: number): boolean {
  return !summary && !isUnderWay && now - (health?.lastEndedAt ?? now) > UNDEFINED_FADES_AFTER_MS;
}

/** A fault stays named through a pause, but a spider that has stopped running is worse news than its last warnings. */
function placingOf(situation: SpiderSituation, clock: ReportClock): Placing {
  const { summary, health, pause, isUnderWay } = situation;
  if (summary?.active === false) return { state: 'inactive', section: null };
  const failure = health && failureIn(health, situation.heldVersion === null);
  if (summary?.invalid) return { section: 'notRun', detail: summary.invalid, ...failure, state: 'invalid' };
  if (failure) return failure;
  const warned = health && warningsIn(health);
  if (pause) return warned ?? { state: 'paused', section: 'paused', detail: describePause(situation, pause) };
  const lateness = latenessOf(situation, clock);
  if (lateness && !isUnderWay) return lateness;
  if (warned) return warned;
  if (lateness) return { state: 'queued', section: 'notRun', detail: 'not yet; it is running or queued now' };
  return recoveryIn(health) ?? { state: 'ok', section: null };
}

function failureIn({ recent, failuresInRow }: StoredHealth, isHoldGone = false): Placing | null {
  if (!recent[0]?.reason) return null;
  const streak = recent.findIndex(({ reason }) => reason !== 'timeout');
  const timeouts = streak === -1 ? Math.max(recent.length, failuresInRow) : streak;
  if (timeouts >= 2) return { state: 'broken', section: 'timingOut', runs: timeouts };
  const section = failuresInRow > 1 ? 'stillBroken' : 'newlyBroken';
  if (isHoldGone) return { state: 'broken', section, detail: HOLD_GONE, warnings: [] };
  return { state: recent[0].reason === 'held' ? 'held' : 'broken', section };
}

function warningsIn({ recent: [latest, previous], warnings: [first] }: StoredHealth): Placing | null {
  if (!latest || !first) return null;
  return { state: 'degraded', section: 'degraded', detail: first.message, isNew: hasNewWarning(latest, previous) };
}

/** Counted by check, so that a second field which breaks is news too. So is a broken spider that is half mended. */
function hasNewWarning({ checks = [], accepted }: PastResult, previous: PastResult | undefined): boolean {
  const before = previous?.reason ? [] : (previous?.checks ?? []);
  const count = (among: readonly string[], check: string): number => among.filter((each) => each === check).length;
  return !accepted && checks.some((check) => count(checks, check) > count(before, check));
}

function recoveryIn(health: StoredHealth | undefined): Placing | null {
  const [latest, previous] = health?.recent ?? [];
  if (!previous || latest?.accepted) return null;
  if (previous.reason) return { state: 'ok', section: 'recovered', reason: previous.reason };
  if (!previous.checks) return null;
  return { state: 'ok', section: 'recovered', detail: `had warnings: ${[...new Set(previous.checks)].join(', ')}` };
}

function describePause({ project, spider }: SpiderSituation, { since, run }: Pause): string {
  const where = run === null ? 'over the API' : `in run ${run}`;
  const remedy = `crawlctl unpause ${run ?? `${project} ${spider}`}`;
  return `paused ${where}${since === null ? '' : ` since ${localTime(since)}`}; to go on: ${remedy}`;
}

function latenessOf(situation: SpiderSituation, { now, expectedWithinMs }: ReportClock): Placing | null {
  const { summary, health, isUnderWay } = situation;
  // A listing that failed for another command proves nothing, since that may merely lack the PATH that the crontab has.
  if (health?.leftDetail && !health.leftByRun)
    return { state: situation.isListingBroken ? 'invalid' : 'not-run', section: 'notRun', detail: health.leftDetail };
  const latest = health?.recent[0];
  if (!health || !latest) return leftBehind(health) ?? { state: 'new', section: 'notRun', detail: 'it has never run' };
  if (summary?.schedule) return isUnderWay ? null : latenessBySchedule(summary, health, now);
  const idleMs = now - latest.endedAt;
  if (health.leftByRun || idleMs <= expectedWithinMs) return leftBehind(health);
  return { state: 'not-run', section: 'notRun', detail: `it last ran ${formatDuration(idleMs / 1000)} ago` };
}

function latenessBySchedule(summary: SpiderSummary, health: StoredHealth, now: number): Placing | null {
  const dueAt = nextDueAt(summary, health);
  if (dueAt === null || dueAt > now) return null;
  const left = leftBehind(health);
  if (!isOverdue(summary, health, dueAt, now)) return left;
  const due = `due since ${localTime(dueAt)}, ${formatDuration((now - dueAt) / 1000)} ago`;
  const detail = left ? `${due}; ${left.detail}` : due;
  return { ...left, state: 'overdue', section: 'overdue', detail, dueAt: new Date(dueAt).toISOString() };
}

function leftBehind(health: StoredHealth | undefined): Placing | null {
  const run = health?.leftByRun;
  return run
    ? {
        state: 'not-run',
        section: 'notRun',
        run,
        detail: `run ${run} did not finish it${health.leftDetail ? `: ${health.leftDetail}` : ''}`,
      }
    : null;
}
