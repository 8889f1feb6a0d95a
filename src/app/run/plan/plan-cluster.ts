import { surveyCluster } from '../../../cluster/submitter/survey.js';
import type { FleetJob } from '../../../fleet/launcher.js';
import { type ClusterAddress, parseClusterAddress, type WorkerFacts } from '../../../model/cluster.js';
import type { RunOptions } from '../../../model/runs.js';
import type { Workspace } from '../../../model/workspace.js';
import { listed } from '../../../text/wording.js';
import { recallAddress } from './cluster-access.js';
import type { RunRequest } from './run-request.js';

export interface ClusterPlan {
  readonly address: ClusterAddress;
  readonly workers: readonly WorkerFacts[];
  readonly slots: number;
  readonly waitSeconds: number;
  readonly warnings: readonly string[];
}

/** `options` are those in force, and `url` is their cluster or else the default one. */
export async function planCluster(
  workspace: Workspace,
  request: RunRequest,
  options: RunOptions,
  url: string,
  jobs: readonly FleetJob[],
  waitSeconds: number,
): Promise<ClusterPlan> {
  const isFromRecord = options.cluster !== undefined && request.options?.cluster === undefined;
  const address = isFromRecord ? recallAddress(workspace, url, request.defaultCluster) : parseClusterAddress(url);
  return { address, waitSeconds, warnings: warningsFor(jobs), ...(await surveyCluster(address)) };
}

function warningsFor(jobs: readonly FleetJob[]): string[] {
  const names = jobs.filter(({ command, incremental }) => command !== null && incremental).map(({ spider }) => spider);
  const risk = 'what an incremental command has seen stays on its worker, so items may come twice or be lost';
  return names.length > 0 ? [`${listed(names)}: ${risk}; use --builtin or --no-cluster`] : [];
}
