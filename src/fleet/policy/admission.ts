import type { Budget } from '../../model/project.js';

/** Under `-j auto`, a job that has not been measured yet is taken to need this much of a core. */
const CORES_PER_NEW_JOB = 0.35;
/** By this age, a job's memory is taken to be near its peak. */
const SETTLING_SECONDS = 60;
const ROOM_TO_GROW = 1.5;

export interface Capacity {
  /** `fixed` is the operator's own number, which other runs do not count against. In a `cluster`, workers watch their own memory. */
  readonly mode: 'formula' | 'fixed' | 'auto' | 'cluster';
  readonly slots: number;
  /** What `auto` runs whatever the CPU is doing, so that it is never slower than the default. */
  readonly formulaSlots: number;
  readonly cores: number;
  readonly budget: Budget;
}

export interface MachineLoad {
  readonly totalMb: number;
  readonly availableMb: number;
  readonly idleCores: number;
  /** A cluster's slots, which come and go with its workers. */
  readonly slots?: number;
  /** How many jobs fit under the kernel's limits, where one of them is near. */
  readonly ceiling?: { readonly jobs: number; readonly limit: string } | undefined;
}

export interface MemoryNeed {
  /** The spider's own recorded peak, or else the budget for its kind. */
  readonly expectedMb: number;
  readonly recorded: boolean;
}

export interface Occupancy {
  readonly running: number;
  /** Jobs of the workspace's other runs. */
  readonly others: number;
  /** Jobs that started after the load was measured. */
  readonly unmeasured: number;
  /** What the running jobs are still expected to grow by. */
  readonly growthMb: number;
  /** The part of that growth which recorded peaks predict for jobs that have just started. */
  readonly imminentMb: number;
}

export type Admission = 'start' | 'no-slot' | 'no-memory' | 'no-cpu' | 'over-ceiling';

export function admit(need: MemoryNeed, occupancy: Occupancy, capacity: Capacity, load: MachineLoad): Admission {
  const { running, others, unmeasured, growthMb, imminentMb } = occupancy;
  if (running === 0) return 'start';
  if (capacity.mode === 'cluster') return running < capacity.slots ? 'start' : 'no-slot';
  const counted = capacity.mode === 'fixed' ? running : running + others;
  if ((capacity.mode === 'auto' ? running : counted) >= capacity.slots) return 'no-slot';
  if (load.ceiling && running >= load.ceiling.jobs) return 'over-ceiling';
  if (load.availableMb - imminentMb - need.expectedMb < 2 * criticalMb(load)) return 'no-memory';
  if (capacity.mode !== 'auto' || counted < capacity.formulaSlots) return 'start';

  if (spareMemoryMb(capacity, load) < growthMb + need.expectedMb) return 'no-memory';
  const spareCores = load.idleCores - (capacity.cores * (100 - capacity.budget.cpuPercent)) / 100;
  return spareCores > unmeasured * CORES_PER_NEW_JOB ? 'start' : 'no-cpu';
}

export function spareMemoryMb({ budget }: Capacity, load: MachineLoad): number {
  return load.availableMb - Math.min(budget.reserveMb, load.totalMb / 4);
}

/** The budget is for a busy crawler. One with no record is more like the largest of those that run beside it. */
export function needOfNewCrawler(budgeted: MemoryNeed, largestPeerMb: number | null): MemoryNeed {
  if (budgeted.recorded || largestPeerMb === null) return budgeted;
  return { expectedMb: Math.min(budgeted.expectedMb, largestPeerMb * ROOM_TO_GROW), recorded: false };
}

export function expectedGrowthMb(need: MemoryNeed, currentMb: number, ageSeconds: number): number {
  const settled = !need.recorded && ageSeconds > SETTLING_SECONDS;
  return Math.max(0, (settled ? currentMb * ROOM_TO_GROW : need.expectedMb) - currentMb);
}

/** Jobs that have only just started use next to no memory yet, so without this a whole wave would seem to fit. */
export function imminentGrowthMb(need: MemoryNeed, currentMb: number, ageSeconds: number): number {
  return need.recorded && ageSeconds <= SETTLING_SECONDS ? Math.max(0, need.expectedMb - currentMb) : 0;
}

/** So little memory is left that the kernel will soon kill a process of its own choosing. */
export function isUnderPressure(load: MachineLoad): boolean {
  return load.availableMb < criticalMb(load);
}

function criticalMb(load: MachineLoad): number {
  return Math.min(Math.max(load.totalMb * 0.05, 48), 400);
}
