import { existsSync, readdirSync, rmSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { ClusterDatabase } from '../../../cluster/database/cluster-database.js';
import { explainFault } from '../../../cluster/database/faults.js';
import { lockTiming } from '../../../cluster/policy.js';
import { ClusterWorker, type WorkerSetup } from '../../../cluster/worker/cluster-worker.js';
import type { Capacity } from '../../../fleet/policy/admission.js';
import { DEFAULT_BUDGET, modeOf, sizeFleet } from '../../../fleet/policy/budget.js';
import type { ParsedSettings } from '../../../fleet/policy/run-settings.js';
import { findChromium } from '../../../machine/chromium.js';
import { endSurvivors } from '../../../machine/processes/end-survivors.js';
import { ProcessKeeper } from '../../../machine/processes/process-keeper.js';
import { isSupervisorAlive, journalledSupervisors } from '../../../machine/processes/supervisor-files.js';
import { MachineGauge } from '../../../machine/resources/machine-gauge.js';
import { CLUSTER_VARIABLE, type ClusterAddress, type WorkerFacts } from '../../../model/cluster.js';
import { VERSION } from '../../../model/version.js';
import { runtimeDir, type Workspace } from '../../../model/workspace.js';

/** A worker tells the cluster its slots, so under `-j auto` it needs a number. Measurements set the real one. */
const MOST_JOBS = 500;

export interface WorkerRequest extends Pick<ParsedSettings, 'jobs' | 'cores' | 'memory'> {
  readonly address: ClusterAddress;
  readonly name: string | undefined;
  readonly allowExec: boolean;
  readonly lockSeconds: number;
}

export interface LiveWorker extends Pick<ClusterWorker, 'drain' | 'handBack'> {
  readonly facts: WorkerFacts;
  readonly finished: Promise<void>;
}

/** Joins the cluster, or throws a UserError. */
export async function startWorker(
  workspace: Workspace,
  request: WorkerRequest,
  listener: Pick<WorkerSetup, 'say' | 'ended'>,
): Promise<LiveWorker> {
  const gauge = new MachineGauge();
  const { facts, capacity } = await sizeWorker(request, gauge);
  const timing = lockTiming(request.lockSeconds);
  // If we die, our children must be gone before their jobs restart elsewhere.
  const steps = [{ signal: 'SIGTERM' as const, waitMs: timing.killWithinMs }];
  const keeper = new ProcessKeeper(runtimeDir(workspace), { steps, keepDescendants: false });
  const scratchDir = join(workersDir(workspace), keeper.supervisor);
  let database: ClusterDatabase | undefined;
  const close = async (): Promise<void> => {
    await database?.close();
    rmSync(scratchDir, { recursive: true, force: true });
    await keeper.close();
  };
  try {
    await clearAfterDeadWorkers(workspace);
    database = await ClusterDatabase.open(request.address);
    const { [CLUSTER_VARIABLE]: _secret, ...env } = process.env;
    const measuresCpu = capacity.mode === 'auto';
    const children = { keeper, gauge, cwd: workspace.home, env, memoryCapMb: request.memory, measuresCpu };
    const worker = new ClusterWorker(database, {
      ...listener,
      facts,
      capacity,
      timing,
      workspace,
      scratchDir,
      children,
    });
    await worker.join().catch((error) => Promise.reject(explainFault(error, request.address.label)));
    const finished = new Promise(setImmediate).then(() => worker.run()).finally(close);
    return { facts, finished, drain: () => worker.drain(), handBack: () => worker.handBack() };
  } catch (error) {
    await close();
    throw error;
  }
}

/** It cannot know the mix of spiders to come, so it is sized once for each kind. */
async function sizeWorker(
  request: WorkerRequest,
  gauge: MachineGauge,
): Promise<Pick<WorkerSetup, 'facts' | 'capacity'>> {
  const budget = DEFAULT_BUDGET;
  const machine = {
    cores: request.cores ?? gauge.cores,
    availableMb: request.memory ?? (await gauge.memory()).availableMb,
  };
  const { jobs: slots, formulaJobs } = sizeFleet({ regular: MOST_JOBS, cloudflare: 0 }, machine, budget, request.jobs);
  const browsers = sizeFleet({ regular: 0, cloudflare: MOST_JOBS }, machine, budget, request.jobs).jobs;
  const capacity: Capacity = {
    mode: modeOf(request.jobs),
    slots,
    formulaSlots: formulaJobs,
    cores: gauge.cores,
    budget,
  };
  const facts = {
    name: request.name ?? `${hostname()}:${process.pid}`,
    version: VERSION,
    slots,
    browserSlots: findChromium() === null ? 0 : browsers,
    runsCommands: request.allowExec,
    draining: false,
  };
  return { facts, capacity };
}

function workersDir(workspace: Workspace): string {
  return join(workspace.dataDir, '.workers');
}

async function clearAfterDeadWorkers(workspace: Workspace): Promise<void> {
  const withScratch = existsSync(workersDir(workspace)) ? readdirSync(workersDir(workspace)) : [];
  for (const supervisor of new Set([...withScratch, ...journalledSupervisors(runtimeDir(workspace))])) {
    if (isSupervisorAlive(runtimeDir(workspace), supervisor)) continue;
    await endSurvivors(runtimeDir(workspace), supervisor, 'unknown');
    rmSync(join(workersDir(workspace), supervisor), { recursive: true, force: true });
  }
}
