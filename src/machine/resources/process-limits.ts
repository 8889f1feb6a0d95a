// The kernel's limits on open files and on processes. Running into one can kill this process, so we stay below them.
import { execFileSync } from 'node:child_process';
import { closeSync, openSync, readdirSync } from 'node:fs';
import { type ContainerLimits, containerLimits } from './container-limits.js';
import { numberAfter, readKernelFile } from './kernel-file.js';

/** What a job takes at most while it starts: its log, and up to four pipes. */
const FILES_PER_JOB = 9;
/** Left for databases, publishing and notifications. */
const SPARE_FILES = 32;
/** Linux counts threads as processes, and a Node process has eleven. */
const THREADS_PER_JOB = 12;
/** With room for this many jobs, an estimate will do. */
const AMPLE_JOBS = 500;

export interface JobCeiling {
  readonly jobs: number;
  /** Such as `ulimit -n 256`. */
  readonly limit: string;
}

export class ProcessLimits {
  readonly #files: number | null;
  readonly #threads: number | null;
  readonly #container: ContainerLimits = containerLimits();

  constructor() {
    const limits = readKernelFile('/proc/self/limits');
    this.#files = limits === null ? askShellForFileLimit() : numberAfter('Max open files', limits);
    this.#threads = process.getuid?.() === 0 ? null : numberAfter('Max processes', limits);
  }

  /** How many jobs fit under the tighter limit, the running ones included. */
  ceiling(running: number): JobCeiling | undefined {
    const [files, threads] = [this.#files, this.#threads];
    const ceilings: JobCeiling[] = [];
    if (files !== null && files < (running + AMPLE_JOBS) * FILES_PER_JOB) {
      const free = files - SPARE_FILES - readdirSync('/dev/fd').length;
      ceilings.push({ jobs: running + Math.floor(free / FILES_PER_JOB), limit: `ulimit -n ${files}` });
    }
    if (threads !== null && threads - threadsOfMachine() < AMPLE_JOBS * THREADS_PER_JOB) {
      ceilings.push({ jobs: jobsUnder(threads, threads - threadsOfUser(), running), limit: `ulimit -u ${threads}` });
    }
    const group = this.#container.threads();
    if (group) ceilings.push({ jobs: jobsUnder(group.limit, group.free, running), limit: `pids.max ${group.limit}` });
    return ceilings.sort((a, b) => a.jobs - b.jobs)[0];
  }
}

/** A running job may not have started its threads yet, so each keeps its whole share of the limit. */
function jobsUnder(threadLimit: number, freeThreads: number, running: number): number {
  return Math.floor(Math.min(threadLimit, running * THREADS_PER_JOB + freeThreads) / THREADS_PER_JOB) - 1;
}

/** Throws EMFILE unless a job's pipes can be opened. A spawn that runs out of files fails in a way we cannot catch. */
export function requireFilesForJob(): void {
  const opened: number[] = [];
  try {
    while (opened.length < 2 * FILES_PER_JOB) opened.push(openSync('/dev/null', 'r'));
  } finally {
    for (const descriptor of opened) closeSync(descriptor);
  }
}

/** The limit to blame for an error from starting a process, if any. */
export function limitBehind(startError: string): string | undefined {
  if (/\bE[MN]FILE\b/.test(startError)) return 'the limit on open files (ulimit -n)';
  return /\bEAGAIN\b/.test(startError) ? "the limit on processes (ulimit -u, or the container's)" : undefined;
}

function askShellForFileLimit(): number | null {
  return Number(execFileSync('/bin/sh', ['-c', 'ulimit -n'], { encoding: 'utf8' })) || null;
}

function threadsOfMachine(): number {
  return Number(/\/(\d+)/.exec(readKernelFile('/proc/loadavg') ?? '')?.[1] ?? 0);
}

function threadsOfUser(): number {
  return readdirSync('/proc')
    .filter(Number)
    .map((pid) => readKernelFile(`/proc/${pid}/status`))
    .filter((status) => numberAfter('Uid:', status) === process.getuid?.())
    .reduce((sum, status) => sum + (numberAfter('Threads:', status) ?? 0), 0);
}
