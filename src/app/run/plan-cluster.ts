import { surveyCluster } from '../../cluster/submitter/survey.js';
import { type ClusterAddress, parseClusterAddress, type WorkerFacts } from '../../model/cluster.js';
import { parseDuration } from '../../model/duration.js';
import type { RunOptions } from '../../model/runs.js';
import type { Workspace } from '../../model/workspace.js';
import { recallAddress } from './cluster-access.js';
import type { RunRequest } from './run-request.js';

const DEFAULT_WAIT = '1m';

export interface ClusterPlan {
  readonly address: ClusterAddress;
  readonly workers: readonly WorkerFacts[];
  readonly slots: number;
  readonly waitSeconds: number;
}

/** `options` are those in force, and `url` is their cluster or else the default one. */
export async function planCluster(
  workspace: Workspace,
  request: RunRequest,
  options: RunOptions,
  url: string,
): Promise<ClusterPlan> {
  const waitSeconds = parseDuration(options.workerWait ?? DEFAULT_WAIT, '--worker-wait');
  const isFromRecord = options.cluster !== undefined && request.options?.cluster === undefined;
  const address = isFromRecord ? recallAddress(workspace, url, request.defaultCluster) : parseClusterAddress(url);
  return { address, waitSeconds, ...(await surveyCluster(address)) };
}
