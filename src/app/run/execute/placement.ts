import type { FleetEvent } from '../../../fleet/fleet-events.js';
import type { Launcher } from '../../../fleet/launcher.js';
import { LocalLauncher } from '../../../fleet/local-launcher.js';
import type { ProcessKeeper } from '../../../machine/processes/process-keeper.js';
import { MachineGauge } from '../../../machine/resources/machine-gauge.js';
import { runVariables } from '../../../model/hooks.js';
import type { Workspace } from '../../../model/workspace.js';
import type { RunPlan } from '../plan/plan-run.js';
import type { JobData } from './job-data.js';

/** Where a run's jobs run: on this machine, or on a cluster. */
export interface Placement {
  readonly launcher: Launcher;
  /** Called as the supervisor begins. */
  start?(): void;
  /** Called once what the event tells of is on record. */
  recorded?(event: FleetEvent): void;
  /** Called for an attempt that will have no result. */
  discard?(spider: string): void;
  close?(): Promise<void>;
}

export function placeHere(workspace: Workspace, plan: RunPlan, data: JobData, keeper: ProcessKeeper): Placement {
  const { memory, stallTimeout, maxMemory } = plan.fleet.settings;
  const launcher = new LocalLauncher({
    keeper,
    gauge: new MachineGauge(),
    cwd: workspace.home,
    env: { ...process.env, ...plan.source.env },
    memoryCapMb: memory,
    measuresCpu: plan.fleet.capacity.mode === 'auto',
    limitsFor: ({ timeoutSeconds, limits }) => ({
      timeoutSeconds,
      stallSeconds: limits?.stallTimeout ?? stallTimeout,
      maxMemoryMb: limits?.maxMemory ?? maxMemory,
    }),
    runVariablesOf: (job) => runVariables(data.placeOf(job)),
    orderFor: (job) => data.orderFor(job),
  });
  return { launcher: data.preparing(launcher) };
}
