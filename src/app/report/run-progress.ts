import type { RunTelemetry } from '../../model/run-views.js';
import { isoTime } from '../../model/units.js';
import type { Workspace } from '../../model/workspace.js';
import type { Store } from '../../store/store.js';
import { memorySamplesOf, pulseOf } from '../../store/telemetry-records.js';
import { owedDeliveriesIn } from '../delivery/delivery-warnings.js';
import { requireRun } from '../operate/view-runs.js';
import { waitsAround } from '../run/record/waits.js';

export function runTelemetry(workspace: Workspace, store: Store, id: string): RunTelemetry {
  const run = requireRun(store, id);
  const { etaSeconds = null, wontFit = [] } = run.status === 'running' ? pulseOf(store, id) : {};
  return {
    etaSeconds,
    projectedEndAt: isoTime(etaSeconds === null ? null : run.seenAt + etaSeconds * 1000),
    wontFit,
    waits: waitsAround(workspace, store, run),
    owedDeliveries: owedDeliveriesIn(store, run.project),
    memory: memorySamplesOf(store, id).map(({ takenAt, usedMb, budgetMb, jobs }) => ({
      at: new Date(takenAt).toISOString(),
      usedMb,
      budgetMb,
      jobs,
    })),
  };
}
