import type { ProjectReport } from '../../model/fleet-report.js';
import type { Workspace } from '../../model/workspace.js';
import type { Store } from '../../store/store.js';
import { projectsToShow } from '../definitions/known-projects.js';
import { recordDeadRuns } from '../run/record/dead-runs.js';
import { definedProject } from './defined-projects.js';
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
    const remembered = { maxAgeMs: Number.POSITIVE_INFINITY };
    const { spiders, fault, listingFault } = await definedProject(workspace, store, project, remembered);
    // A broken project.json or Scrapy module is likely the very reason that nothing ran.
    if (fault !== null) report.warnings.push(fault);
    if (listingFault) report.warnings.push(listingFault);
    report.projects.push(projectReport(workspace, store, project, spiders, options.expectedWithinMs));
  }
  return report;
}
