import type { ProjectReport } from '../../model/fleet-report.js';
import type { Workspace } from '../../model/workspace.js';
import { awaitsResumeAfterCrash, latestEndedRun } from '../../store/run-records.js';
import type { Store } from '../../store/store.js';
import { projectsToShow } from '../definitions/known-projects.js';
import { recordDeadRuns } from '../run/record/dead-runs.js';
import { definedProject } from './defined-projects.js';
import { projectReport } from './project-report.js';

export interface MorningReport {
  readonly projects: ProjectReport[];
  readonly warnings: string[];
}

/** A run that died after its last job leaves every spider healthy, though their items may not have been delivered. */
function crashWarnings(store: Store, project: string): string[] {
  const latest = latestEndedRun(store, project, { withTrials: false });
  if (!latest || !awaitsResumeAfterCrash(latest)) return [];
  const remedy = `finish its jobs, hooks and deliveries with parallel-crawl ${project} --resume --run ${latest.id}`;
  return [`run ${latest.id} crashed, as after a kill or a power cut; ${remedy}`];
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
    report.warnings.push(...crashWarnings(store, project));
    report.projects.push(projectReport(workspace, store, project, spiders, options.expectedWithinMs));
  }
  return report;
}
