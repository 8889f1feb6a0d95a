import type { ProjectReport } from '../../model/fleet-report.js';
import { hasFault, unmuted } from '../../model/mutes.js';
import type { Notify, SpiderSummary } from '../../model/project.js';
import type { RunReport } from '../../model/runs.js';
import type { Workspace } from '../../model/workspace.js';
import { markTold } from '../../store/health-records.js';
import { findRuns } from '../../store/run-records.js';
import type { Store } from '../../store/store.js';
import { type Classification, DEFAULT_EXPECTED_WITHIN_MS } from './classify.js';
import { classifyAll, reportOn } from './project-report.js';
import { situationsIn } from './situations.js';

export interface RunNews {
  /** The project's report, in which only what no notification has told yet stands as a change. */
  readonly report: ProjectReport;
  /** Call once it has reached someone. Until then, the next run's report tells the same changes. */
  markTold(): void;
}

/** What a run that has ended has to tell. A run that is still live tells its own changes. */
export function newsOfRun(
  workspace: Workspace,
  store: Store,
  spiders: readonly SpiderSummary[],
  { project, run, warnings }: RunReport,
): RunNews {
  const live = new Set(findRuns(store, { project, status: 'running' }).flatMap(({ id }) => (id === run ? [] : id)));
  const situations = situationsIn(workspace, store, project, spiders);
  const untold = new Map<string, number>();
  for (const { spider, health } of situations) {
    const latest = health?.recent[0];
    if (latest?.untold && !live.has(latest.run)) untold.set(spider, latest.endedAt);
  }
  const classified = classifyAll(situations, { now: Date.now(), expectedWithinMs: DEFAULT_EXPECTED_WITHIN_MS });
  const changed = classified.filter((each) => isChange(each) && untold.has(each.entry.spider));
  return {
    report: {
      ...reportOn(
        project,
        classified
          .filter(({ section }) => section !== 'muted')
          .map((each) => (untold.has(each.entry.spider) ? each : asOldNews(each))),
      ),
      warnings,
    },
    markTold: () =>
      store.writeTransaction(() => {
        for (const { entry } of changed) markTold(store, project, entry.spider, untold.get(entry.spider) ?? 0);
      }),
  };
}

export function isWorthSending(on: Notify['on'], report: ProjectReport, run: RunReport): boolean {
  if (on === 'always' || run.status !== 'finished' || run.errors.length + run.warnings.length > 0 || run.outages)
    return true;
  if (on === 'failure') return unmuted(run.jobs).some(hasFault);
  return report.newlyBroken.length + report.recovered.length > 0 || report.degraded.some(({ isNew }) => isNew);
}

function isChange({ section, entry }: Classification): boolean {
  return section === 'newlyBroken' || section === 'recovered' || entry.isNew === true;
}

function asOldNews(classified: Classification): Classification {
  const { section, entry } = classified;
  if (section === 'newlyBroken') return { ...classified, section: 'stillBroken' };
  if (section === 'recovered') return { ...classified, section: null };
  return entry.isNew ? { ...classified, entry: { ...entry, isNew: false } } : classified;
}
