import { existsSync } from 'node:fs';
import { isInScrapyProject } from '../../../machine/python-environment.js';
import { CLUSTER_VARIABLE, requireClusterUrl } from '../../../model/cluster.js';
import { projectDir, type Workspace } from '../../../model/workspace.js';
import { openStore, openStoreIfPresent, openStoreToRead } from '../../../store/open-store.js';
import type { Store } from '../../../store/store.js';
import { isScrapaiCheckout } from '../../definitions/scrapai-checkout.js';
import type { CheckedOptions } from './check-options.js';
import type { RunRequest } from './run-request.js';

export type AskedRequest = CheckedOptions & Pick<RunRequest, 'project' | 'names'>;

/** Completes a request from the environment, which by now includes the workspace's .env. */
export function withDefaultCluster({ needsDefaultCluster, ...asked }: AskedRequest): RunRequest {
  const options = { ...asked.options, ...(needsDefaultCluster && { cluster: requireClusterUrl(process.env) }) };
  return { ...asked, options, defaultCluster: process.env[CLUSTER_VARIABLE] || undefined };
}

/** Completes a request, and opens its database. */
export function openRequest(
  workspace: Workspace,
  asked: AskedRequest,
  dryRun = false,
): { request: RunRequest; store: Store } {
  const request = withDefaultCluster(asked);
  const { options = {} } = request;
  if (dryRun) return { request, store: openStoreToRead(workspace) };
  // Only a run that may have spiders makes the database, so that a slip leaves nothing behind.
  const mayHaveSpiders =
    existsSync(projectDir(workspace, asked.project.trim())) ||
    (options.exec ?? options.from) !== undefined ||
    (options.scrapy === true && isInScrapyProject(workspace.home)) ||
    isScrapaiCheckout(workspace.home);
  return { request, store: mayHaveSpiders ? openStore(workspace) : openStoreIfPresent(workspace) };
}
