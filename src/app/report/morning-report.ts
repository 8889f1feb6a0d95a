import { UserError } from '../../errors/user-error.js';
import type { ProjectReport } from '../../model/fleet-report.js';
import type { SpiderSummary } from '../../model/project.js';
import type { Workspace } from '../../model/workspace.js';
import type { Store } from '../../store/store.js';
import { projectsToShow } from '../definitions/known-projects.js';
import { loadProject } from '../definitions/load-project.js';
import { recordDeadRuns } from '../run/record/dead-runs.js';
import { projectReport } from './project-report.js';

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
  const report: MorningReport = { projects: [], warnings: [] };
  for (const project of await projectsToShow(workspace, store, options.project)) {
    let spiders: SpiderSummary[] = [];
    try {
      ({ spiders } = await loadProject(workspace, store, project, { maxAgeMs: Number.POSITIVE_INFINITY }));
    } catch (error) {
      // A broken project.json is likely the very reason that nothing ran.
      if (!(error instanceof UserError)) throw error;
      report.warnings.push(error.message);
    }
    report.projects.push(projectReport(store, project, spiders, options.expectedWithinMs));
  }
  return report;
}
