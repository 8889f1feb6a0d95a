import type { Workspace } from '../../model/workspace.js';
import { hasWarningsOf } from '../../store/health-records.js';
import type { Store } from '../../store/store.js';
import type { RunPlan } from '../run/plan/plan-run.js';
import { isTrial } from '../run/plan/run-request.js';
import { deliverOwed } from './deliver.js';
import type { DeliveryReply } from './send-owed.js';

/** A crash may have left only deliveries to resume. A timer's tick tries only those that are known to have failed. */
export async function deliverWhileIdle(
  workspace: Workspace,
  store: Store,
  { project, request, options }: RunPlan,
  signal?: AbortSignal,
): Promise<DeliveryReply> {
  const isCalmTick = request.options?.due === true && !hasWarningsOf(store, project, 'delivery');
  if (isTrial({ request, options }) || isCalmTick) return { results: [], notes: [] };
  return deliverOwed(workspace, store, project, { signal });
}
