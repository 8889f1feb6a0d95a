import type { FailureReason, JobResult } from './jobs.js';
import { REASONS } from './reasons.js';
import type { CheckName, Warning } from './warnings.js';

const REMEMBERED_RESULTS = 7;

/** How a spider did in one run. Skipped and interrupted jobs say nothing of its health, and are left out. */
export interface PastResult {
  readonly run: string;
  readonly endedAt: number;
  /** Null for a success. */
  readonly reason: FailureReason | null;
  readonly items: number | null;
  /** The check of each of its warnings, if it had any. */
  readonly checks?: readonly CheckName[] | undefined;
  /** The operator has taken it as normal. */
  readonly accepted?: true | undefined;
  /** No notification has covered it yet. */
  readonly untold?: true | undefined;
}

/** How a spider has been doing. */
export interface SpiderHealth {
  /** Newest first. */
  readonly recent: readonly PastResult[];
  readonly lastEndedAt: number | null;
  readonly lastOkAt: number | null;
  readonly lastSeconds: number | null;
  readonly peakMemoryMb: number | null;
  /** In runs: retries and resumes of one run count once. */
  readonly failuresInRow: number;
  readonly brokenSince: number | null;
  /** Why it last failed, while it is broken. */
  readonly detail: string | null;
  /** Those of its latest job, less the accepted ones. */
  readonly warnings: readonly Warning[];
  readonly degradedSince: number | null;
}

export type Judged = JobResult & { readonly outcome: 'ok' | 'failed' };

export function isJudged(result: JobResult): result is Judged {
  return result.outcome === 'ok' || result.outcome === 'failed';
}

export function nextHealth(
  before: SpiderHealth | undefined,
  run: string,
  result: Judged,
  endedAt: number,
): SpiderHealth {
  const ok = result.outcome === 'ok';
  const latest = before?.recent[0];
  const failedInThisRun = latest?.run === run && latest.reason !== null;
  // A failure that a resume mends stays on the list, so that the report can say "recovered".
  const earlier = before?.recent.slice(failedInThisRun && !ok ? 1 : 0) ?? [];
  // A spider that broke early has shown neither its length nor its size.
  const ranItsCourse = ok || REASONS[result.reason].fullRun;
  const peaks = [result.peakMemoryMb, ranItsCourse ? null : before?.peakMemoryMb].filter(
    (mb) => typeof mb === 'number',
  );
  const { reason, items, warnings } = result;
  // To fail again in the same run is no news.
  const untold = failedInThisRun && !ok ? latest.untold : true;
  return {
    recent: [{ run, endedAt, reason, items, checks: checksOf(warnings), untold }, ...earlier].slice(
      0,
      REMEMBERED_RESULTS,
    ),
    lastEndedAt: endedAt,
    lastOkAt: ok ? endedAt : (before?.lastOkAt ?? null),
    lastSeconds: ranItsCourse ? result.seconds : (before?.lastSeconds ?? null),
    peakMemoryMb: peaks.length > 0 ? Math.max(...peaks) : (before?.peakMemoryMb ?? null),
    failuresInRow: ok ? 0 : (before?.failuresInRow ?? 0) + (failedInThisRun ? 0 : 1),
    brokenSince: ok ? null : (before?.brokenSince ?? endedAt),
    detail: result.detail,
    warnings,
    degradedSince: ok && warnings.length > 0 ? (before?.degradedSince ?? endedAt) : null,
  };
}

/** Its latest result counts as a success from now on, with only those warnings that could not be accepted. */
export function acceptedHealth(before: SpiderHealth, standing: readonly Warning[]): SpiderHealth {
  const [latest, ...earlier] = before.recent;
  if (!latest) return before;
  return {
    ...before,
    recent: [{ ...latest, reason: null, checks: checksOf(standing), accepted: true }, ...earlier],
    lastOkAt: latest.endedAt,
    failuresInRow: 0,
    brokenSince: null,
    detail: null,
    warnings: standing,
    degradedSince: standing.length > 0 ? (before.degradedSince ?? latest.endedAt) : null,
  };
}

/** Its latest result with other warnings, as when a hook has ended after the job. */
export function withWarnings(before: SpiderHealth, warnings: readonly Warning[]): SpiderHealth {
  const [latest, ...earlier] = before.recent;
  if (!latest || JSON.stringify(warnings) === JSON.stringify(before.warnings)) return before;
  const recent = [{ ...latest, checks: checksOf(warnings), untold: true as const }, ...earlier];
  const clean = recent.findIndex(({ reason, checks }) => reason !== null || !checks);
  const oldest = (clean === -1 ? recent : recent.slice(0, clean)).at(-1);
  return { ...before, recent, warnings, degradedSince: oldest ? (before.degradedSince ?? oldest.endedAt) : null };
}

function checksOf(warnings: readonly Warning[]): CheckName[] | undefined {
  return warnings.length > 0 ? warnings.map(({ check }) => check) : undefined;
}

/** The duration to plan with, after an attempt was stopped at `seconds`. One that had barely begun says nothing. */
export function secondsAfterCut(lastSeconds: number | null, seconds: number): number | null {
  const isTelling = seconds > 0.8 * (lastSeconds ?? 0);
  return isTelling ? Math.max(lastSeconds ?? 0, seconds) * 1.15 : lastSeconds;
}
