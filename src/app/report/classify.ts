import { formatDuration } from '../../model/duration.js';
import type { ProjectReport, ReportEntry, ReportSection } from '../../model/fleet-report.js';
import type { SpiderSummary } from '../../model/project.js';
import type { SpiderStanding } from '../../store/standing-records.js';

const HOUR_MS = 3_600_000;
/** A night and a half: a nightly spider is missed on the first morning, and a slow night raises no alarm. */
export const DEFAULT_EXPECTED_WITHIN_MS: number = 36 * HOUR_MS;
/** A name with no definition is known only from its runs, so one that is no longer run has to fade away. */
const UNDEFINED_FADES_AFTER_MS = 14 * 24 * HOUR_MS;

export interface ReportClock {
  readonly now: number;
  readonly expectedWithinMs: number;
}

export function classifySpiders(
  project: string,
  spiders: readonly SpiderSummary[],
  standings: readonly SpiderStanding[],
  clock: ReportClock,
): ProjectReport {
  const report: ProjectReport = {
    project,
    newlyBroken: [],
    stillBroken: [],
    timingOut: [],
    recovered: [],
    notRun: [],
    healthy: 0,
  };
  const summaries = new Map(spiders.map((spider) => [spider.name, spider]));
  const known = new Map(standings.map((standing) => [standing.spider, standing]));
  for (const name of [...new Set([...summaries.keys(), ...known.keys()])].sort()) {
    const standing = known.get(name);
    const faded = clock.now - (standing?.lastEndedAt ?? clock.now) > UNDEFINED_FADES_AFTER_MS;
    if (!(summaries.get(name)?.active ?? !faded)) continue;
    const finding = findingOn(standing, clock);
    if (finding) report[finding.section].push({ ...entryOf(name, standing), ...finding.entry });
    else report.healthy += 1;
  }
  return report;
}

function findingOn(
  standing: SpiderStanding | undefined,
  { now, expectedWithinMs }: ReportClock,
): { section: ReportSection; entry?: Partial<ReportEntry> } | null {
  const [latest, previous] = standing?.recent ?? [];
  if (standing && latest?.reason) {
    const streak = standing.recent.findIndex(({ reason }) => reason !== 'timeout');
    const timeouts = streak === -1 ? Math.max(standing.recent.length, standing.failuresInRow) : streak;
    if (timeouts >= 2) return { section: 'timingOut', entry: { runs: timeouts } };
    return { section: standing.failuresInRow > 1 ? 'stillBroken' : 'newlyBroken' };
  }
  if (standing?.leftByRun) {
    return {
      section: 'notRun',
      entry: { run: standing.leftByRun, detail: `run ${standing.leftByRun} ended without it` },
    };
  }
  if (!latest) return { section: 'notRun', entry: { detail: 'it has never run' } };
  if (now - latest.endedAt > expectedWithinMs) {
    return { section: 'notRun', entry: { detail: `it last ran ${formatDuration((now - latest.endedAt) / 1000)} ago` } };
  }
  return previous?.reason ? { section: 'recovered', entry: { reason: previous.reason } } : null;
}

function entryOf(spider: string, standing: SpiderStanding | undefined): ReportEntry {
  const iso = (time: number | null | undefined): string | null => (time ? new Date(time).toISOString() : null);
  return {
    spider,
    reason: standing?.recent[0]?.reason ?? null,
    detail: standing?.detail ?? null,
    runs: standing?.failuresInRow ?? 0,
    brokenSince: iso(standing?.brokenSince),
    lastOkAt: iso(standing?.lastOkAt),
    run: standing?.recent[0]?.run ?? null,
  };
}
