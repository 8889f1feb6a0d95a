import type { Workspace } from '../../model/workspace.js';
import type { Store } from '../../store/store.js';
import { checkedName } from '../../text/names.js';
import { readProjectConfig } from '../definitions/project-config.js';
import { isOneOff, type RunRequest } from '../run/plan/run-request.js';
import type { BeforeRun } from './before-run.js';

/** Null for a run that has no `beforeRun` to run. Otherwise plan with its `begun`, and close it whatever happens. */
export async function startBeforeRun(
  workspace: Workspace,
  store: Store,
  request: RunRequest,
  askedAt: number,
): Promise<BeforeRun | null> {
  if (isOneOff(request)) return null;
  const { config } = await readProjectConfig(workspace, checkedName('project', request.project));
  if (config.hooks?.beforeRun === undefined) return null;
  const [{ beginningOf }, { BeforeRun }] = await Promise.all([import('./begin-run.js'), import('./before-run.js')]);
  const beginning = await beginningOf(workspace, store, request, config, askedAt);
  return beginning && BeforeRun.start(workspace, store, beginning);
}
