// Which worker may run what, and how long things may take.

import type { FleetJob } from '../fleet/launcher.js';
import type { Capacity, MachineLoad } from '../fleet/policy/admission.js';
import type { WorkerFacts } from '../model/cluster.js';
import { isValidName } from '../text/names.js';
import { counted, listed } from '../text/wording.js';
import type { Assignment, Heartbeat } from './messages.js';

/** Each kind has a queue, so that a worker never takes a job that it cannot run. */
export const JOB_KINDS = ['browser-command', 'browser', 'command', 'crawl'] as const;
export type JobKind = (typeof JOB_KINDS)[number];

const AUTO_STEP_PER_CORE = 2;
const FIRST_SNAPSHOT_SECONDS = 10;
const SNAPSHOT_BYTES_PER_SECOND = 20_000;

function kindOf(cloudflare: boolean, isCommand: boolean): JobKind {
  if (cloudflare) return isCommand ? 'browser-command' : 'browser';
  return isCommand ? 'command' : 'crawl';
}

/** Variables can make any program run code, so a crawl that has some counts as a command. */
export function kindOfAssignment({ cloudflare, work, variables, scrapy }: Assignment): JobKind {
  return kindOf(cloudflare, 'template' in work || Boolean(variables || scrapy));
}

export function kindOfJob({ cloudflare, command, variables }: FleetJob): JobKind {
  return kindOf(cloudflare, command !== null || Boolean(variables));
}

/** Null for a job that is not what its queue promises, such as a command among the crawls. */
export function assignmentIn(data: string, kind: JobKind): Assignment | null {
  try {
    const assignment: Assignment = JSON.parse(data);
    const isNamed = isValidName(assignment.project) && isValidName(assignment.spider);
    return isNamed && kindOfAssignment(assignment) === kind ? assignment : null;
  } catch {
    return null;
  }
}

export function needsBrowser(kind: JobKind): boolean {
  return kind.startsWith('browser');
}

/** A spider's state and its definition are in the formats of one version, so versions share no queue. */
export function queueNameOf(kind: JobKind, version: string): string {
  return `${kind}@${version}`;
}

export function versionOfQueue(queue: string): string {
  return queue.slice(queue.indexOf('@') + 1);
}

export function slotsFor(worker: WorkerFacts, kind: JobKind): number {
  if (worker.draining || worker.fault || (kind.endsWith('command') && !worker.runsCommands)) return 0;
  return needsBrowser(kind) ? worker.browserSlots : worker.slots;
}

/** Every worker takes plain crawls, so without a kind this is the size of the cluster. */
export function clusterSlots(workers: readonly WorkerFacts[], version: string, kind: JobKind = 'crawl'): number {
  return workers.reduce((sum, worker) => sum + (worker.version === version ? slotsFor(worker, kind) : 0), 0);
}

/** How many jobs a worker can have now, running ones included. A job queued beyond that would wait, yet show as running. */
export function slotsOnOffer(
  { mode, slots, formulaSlots, cores }: Capacity,
  running: number,
  hasRoom: boolean,
): number {
  if (!hasRoom) return running;
  return mode === 'auto' ? Math.min(slots, Math.max(formulaSlots, running + cores * AUTO_STEP_PER_CORE)) : slots;
}

/** The workers as one machine. */
export function clusterLoad(workers: readonly Heartbeat[], version: string): MachineLoad & { readonly slots: number } {
  const ours = workers.filter((worker) => worker.version === version);
  const sum = (part: (worker: Heartbeat) => number): number => ours.reduce((total, worker) => total + part(worker), 0);
  return {
    totalMb: sum(({ load }) => load.totalMb),
    availableMb: sum(({ load }) => load.availableMb),
    idleCores: 0,
    slots: sum(({ load }) => load.slots),
  };
}

/** Why nothing can run, with the remedy, or null. A worker that drains may still be finishing our jobs. */
export function lackOfWorkers(workers: readonly Heartbeat[], version: string): string | null {
  const ours = workers.filter((worker) => worker.version === version);
  if (ours.length > 0) return faultsOfAll(ours);
  if (workers.length === 0) return 'no worker is connected; start one with crawlctl worker --cluster URL';
  const theirs = listed([...new Set(workers.map((worker) => worker.version))]);
  const subject = `${counted(workers.length, 'worker')} ${workers.length === 1 ? 'has' : 'have'}`;
  return `${subject} version ${theirs}, and this is ${version}; install the same version everywhere`;
}

/** Why jobs of one kind cannot run although others can, or null. */
export function lackOfKind(workers: readonly Heartbeat[], version: string, kind: JobKind): string | null {
  if (clusterSlots(workers, version) === 0 || clusterSlots(workers, version, kind) > 0) return null;
  const able = workers.filter((worker) => clusterSlots([{ ...worker, fault: undefined }], version, kind) > 0);
  if (able.length > 0) return faultsOfAll(able);
  if (kind === 'command') return 'no worker runs commands; start one with --allow-exec';
  if (kind === 'browser') return 'no worker has Chromium; install it on one, and restart that worker';
  return 'no worker both has Chromium and runs commands; install Chromium on one, and start it with --allow-exec';
}

/** Null unless each of them has a fault. One that still runs jobs may recover when they end and free what they hold. */
function faultsOfAll(workers: readonly Heartbeat[]): string | null {
  if (!workers.every(({ fault, jobs }) => fault && Object.keys(jobs).length === 0)) return null;
  const [{ name, fault }] = workers as [Heartbeat];
  return `every worker that could take the jobs has a fault; on ${name}, ${fault}`;
}

export interface LockTiming {
  readonly lockMs: number;
  readonly renewEveryMs: number;
  /** The child is stopped after this long without a renewal, and killed `killWithinMs` later, before the lock expires. */
  readonly doubtAfterMs: number;
  readonly killWithinMs: number;
  readonly stallCheckEveryMs: number;
  /** After an outage, the other workers get this long to renew their locks before we call any of their jobs stalled. */
  readonly outageGraceMs: number;
}

export function lockTiming(lockSeconds: number): LockTiming {
  const lockMs = Math.round(lockSeconds * 1000);
  const share = (part: number): number => Math.round(lockMs * part);
  return {
    lockMs,
    renewEveryMs: share(1 / 10),
    doubtAfterMs: share(3 / 4),
    killWithinMs: share(1 / 6),
    stallCheckEveryMs: share(1 / 6),
    outageGraceMs: share(1 / 2),
  };
}

/** A snapshot is the spider's whole state, so a large one is sent seldom. */
export function secondsToNextSnapshot(lastBytes: number): number {
  return Math.max(FIRST_SNAPSHOT_SECONDS, lastBytes / SNAPSHOT_BYTES_PER_SECOND);
}
