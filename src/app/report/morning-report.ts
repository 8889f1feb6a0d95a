import type { ProjectReport } from '../../model/fleet-report.js';
import type { SpiderSummary } from '../../model/project.js';
import { UserError } from '../../model/user-error.js';
import type { Workspace } from '../../model/workspace.js';
import { spidersUnderWay } from '../../store/live-jobs.js';
import { pausedSpiders } from '../../store/mark-records.js';
import { standingsIn } from '../../store/standing-records.js';
import type { Store } from '../../store/store.js';
import { recordDeadRuns } from '../dead-runs.js';
import { loadProject } from '../definitions/load-project.js';
import { projectsToShow } from '../operate/view-runs.js';
import { classifySpiders, DEFAULT_EXPECTED_WITHIN_MS } from './classify.js';

export interface MorningReport {
  readonly projects: ProjectReport[];
  readonly warnings: string[];
}

export async function morningReport(
  workspace: Workspace,
  store: Store,
  options: { readonly project?: string | undefined; readonly expectedWithinMs?: number | undefined },
): Promise<MorningReport> {
  recordDeadRuns(workspace, store);
  const clock = { now: Date.now(), expectedWithinMs: options.expectedWithinMs ?? DEFAULT_EXPECTED_WITHIN_MS };
  const report: MorningReport = { projects: [], warnings: [] };
  for (const project of await projectsToShow(workspace, store, options.project)) {
    let spiders: SpiderSummary[] = [];
    try {
      ({ spiders } = await loadProject(workspace, store, project, {}));
    } catch (error) {
      // A broken project.json is likely the very reason that nothing ran.
      if (!(error instanceof UserError)) throw error;
      report.warnings.push(error.message);
    }
    const excused = { underWay: spidersUnderWay(store, project), paused: pausedSpiders(store, project) };
    report.projects.push(classifySpiders(project, spiders, standingsIn(store, project), { ...clock, ...excused }));
  }
  return report;
}
