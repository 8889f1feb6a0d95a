import type { Budget } from '../../model/project.js';
import type { SizeLimit } from '../../model/runs.js';

export const DEFAULT_BUDGET: Budget = {
  regularMb: 200,
  cloudflareMb: 500,
  reserveMb: 2048,
  cpuPercent: 80,
  minJobs: 2,
  maxJobs: 20,
};

export type JobsChoice =
  | { readonly kind: 'formula' | 'auto' | 'all' }
  | { readonly kind: 'count' | 'percent-of-cores' | 'cores-plus'; readonly value: number };

export interface FleetMix {
  readonly regular: number;
  readonly cloudflare: number;
}

export interface MachineSize {
  readonly cores: number;
  readonly availableMb: number;
}

export interface Sizing {
  readonly jobs: number;
  readonly limitedBy: SizeLimit;
  readonly memoryPerSpiderMb: number;
  readonly formulaJobs: number;
  /** How many spiders the memory alone would allow. */
  readonly memoryJobs: number;
}

export function modeOf({ kind }: JobsChoice): 'formula' | 'auto' | 'fixed' {
  return kind === 'formula' || kind === 'auto' ? kind : 'fixed';
}

export function sizeFleet(mix: FleetMix, machine: MachineSize, budget: Budget, choice: JobsChoice): Sizing {
  const total = mix.regular + mix.cloudflare;
  const fleetMb = mix.regular * budget.regularMb + mix.cloudflare * budget.cloudflareMb;
  const memoryPerSpiderMb = total === 0 ? budget.regularMb : Math.floor(fleetMb / total);
  const memoryJobs = Math.floor((machine.availableMb - budget.reserveMb) / memoryPerSpiderMb);
  const cpuJobs = Math.floor((machine.cores * budget.cpuPercent) / 100);
  const formula = clamp(memoryJobs, cpuJobs, budget);
  const chosen = chosenJobs(choice, total, machine.cores, formula.jobs);
  const result = chosen === null ? formula : { jobs: Math.max(1, chosen), limitedBy: 'option' as const };
  return { ...result, memoryPerSpiderMb, formulaJobs: formula.jobs, memoryJobs };
}

function clamp(memoryJobs: number, cpuJobs: number, budget: Budget): { jobs: number; limitedBy: SizeLimit } {
  const jobs = Math.min(memoryJobs, cpuJobs);
  if (Math.max(jobs, budget.minJobs) > budget.maxJobs) return { jobs: budget.maxJobs, limitedBy: 'maximum' };
  if (jobs < budget.minJobs) return { jobs: budget.minJobs, limitedBy: 'minimum' };
  return { jobs, limitedBy: memoryJobs < cpuJobs ? 'memory' : 'cpu' };
}

function chosenJobs(choice: JobsChoice, total: number, cores: number, formulaJobs: number): number | null {
  switch (choice.kind) {
    case 'formula':
      return null;
    case 'auto':
      return Math.max(formulaJobs, total);
    case 'all':
      return total;
    case 'count':
      return choice.value;
    case 'percent-of-cores':
      return Math.ceil((cores * choice.value) / 100);
    case 'cores-plus':
      return cores + choice.value;
  }
}

/** How many jobs `-j auto` can be counted on to run at once, given the memory that each is expected to need. */
export function likelyAutoJobs(sizing: Sizing, needsMb: readonly number[], spareMb: number): number {
  const meanMb = needsMb.reduce((sum, mb) => sum + mb, 0) / needsMb.length;
  return Math.max(sizing.formulaJobs, Math.min(sizing.jobs, Math.floor(spareMb / meanMb) || 0));
}

/** On a cluster the workers' slots set the size, and a number given with `-j` is a ceiling. */
export function sizeForCluster(local: Sizing, choice: JobsChoice, slots: number): { sizing: Sizing; ceiling: number } {
  const ceiling = modeOf(choice) === 'fixed' ? local.jobs : Number.POSITIVE_INFINITY;
  return { sizing: ceiling <= slots ? local : { ...local, jobs: slots, limitedBy: 'workers' }, ceiling };
}

/** Whether both the fleet and the memory are at least three times what the formula lets run. */
export function autoWouldHelp(sizing: Sizing, spiders: number): boolean {
  return sizing.limitedBy !== 'option' && Math.min(spiders, sizing.memoryJobs) >= sizing.jobs * 3;
}
