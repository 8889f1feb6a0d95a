import { readdirSync } from 'node:fs';
import { numberAfter, readKernelFile } from '../resources/kernel-file.js';
import { marksIn, type ProcessEntry, type ProcessTable } from './process-table.js';

const PAGES_PER_MB = 256;
const KERNEL_THREAD_FLAG = 0x200000;
const MOST_PASSES = 4;
const PSS_LIFETIME_MS = 10_000;
/** So that all processes together are read again about five times a second at most. */
const PSS_LIFETIME_MS_PER_PROCESS = 200;
const PSS_DRIFT = 0.05;
const PSS_DRIFT_MB = 32;

interface Stat {
  readonly state: string;
  readonly parent: number;
  readonly group: number;
  readonly session: number;
  readonly flags: number;
  readonly threads: number;
  readonly startTicks: number;
  readonly rssPages: number;
}

/** What is costly to read about a process, kept while it lives. */
interface Remembered {
  readonly birth: string;
  readonly marks: readonly string[];
  pss?: { readonly mb: number; readonly atRssMb: number; readonly atOwnMb: number; readonly at: number };
  own?: { readonly mb: number; readonly atRssMb: number };
}

export class LinuxProcessTable implements ProcessTable {
  readonly #boot = readKernelFile('/proc/sys/kernel/random/boot_id')?.trim();
  readonly #earliestTicks: number;
  /** Null stands for a process that cannot be a job's, which is never read again. */
  readonly #seen = new Map<number, Remembered | null>();
  #lastCount = 0;

  /** With `younger`, processes older than this one are passed over, which keeps a snapshot cheap. */
  constructor(scope: 'younger' | 'all') {
    this.#earliestTicks = scope === 'all' ? 0 : (readStat(process.pid)?.startTicks ?? 0);
    this.#seen.set(process.pid, null);
  }

  snapshot(): ProcessEntry[] {
    // A daemon can fork and exit between the listing and the reading; only another pass finds its child.
    for (let pass = 1; ; pass += 1) {
      const { entries, settled } = this.#scan();
      this.#lastCount = entries.length;
      if (settled || pass === MOST_PASSES) return entries;
    }
  }

  birthOf(pid: number): string | null {
    const stat = readStat(pid);
    return stat && this.#birth(stat);
  }

  /**
   * The kernel walks every page for a PSS, so between readings it follows the pages that no file backs. The RSS would
   * not do: most of what a starting Node adds to it is the program, which all crawlers share.
   */
  memoryMbOf({ pid, rssMb }: ProcessEntry): number {
    const remembered = this.#seen.get(pid);
    const now = performance.now();
    const last = remembered?.pss;
    const ownMb = remembered?.own?.atRssMb === rssMb ? remembered.own.mb : readOwnMb(pid);
    if (remembered) remembered.own = { mb: ownMb, atRssMb: rssMb };
    const lifetimeMs = Math.max(PSS_LIFETIME_MS, this.#lastCount * PSS_LIFETIME_MS_PER_PROCESS);
    if (
      last &&
      now - last.at < lifetimeMs &&
      Math.abs(rssMb - last.atRssMb) <= Math.max(last.atRssMb * PSS_DRIFT, PSS_DRIFT_MB)
    )
      return Math.max(0, last.mb + ownMb - last.atOwnMb);
    const kb = numberAfter('Pss:', readKernelFile(`/proc/${pid}/smaps_rollup`));
    const mb = kb === null ? rssMb : kb / 1024;
    if (remembered) remembered.pss = { mb, atRssMb: rssMb, atOwnMb: ownMb, at: now };
    return mb;
  }

  #scan(): { entries: ProcessEntry[]; settled: boolean } {
    const pids = new Set(readdirSync('/proc').map(Number).filter(Boolean));
    for (const pid of this.#seen.keys()) if (!pids.has(pid)) this.#seen.delete(pid);
    const entries: ProcessEntry[] = [];
    let settled = true;
    for (const pid of pids) {
      const before = this.#seen.get(pid);
      if (before === null) continue;
      const stat = readStat(pid);
      if (!stat) {
        settled = false;
      } else if (stat.startTicks < this.#earliestTicks || stat.flags & KERNEL_THREAD_FLAG || isZombie(stat)) {
        this.#seen.set(pid, null);
        if (isZombie(stat) && stat.parent !== process.pid) settled = false;
      } else {
        const birth = this.#birth(stat);
        const known = before?.birth === birth ? before : this.#meet(pid, birth);
        if (!known && stat.state !== 'S') settled = false;
        const { parent, group, session, rssPages } = stat;
        entries.push({ pid, parent, group, session, birth, rssMb: rssPages / PAGES_PER_MB, marks: known?.marks ?? [] });
      }
    }
    return { entries, settled };
  }

  /** Null while the environment reads empty, as it does for a moment during exec. */
  #meet(pid: number, birth: string): Remembered | null {
    const environment = readKernelFile(`/proc/${pid}/environ`);
    if (environment === '') return null;
    const remembered = { birth, marks: marksIn(environment ?? '') };
    this.#seen.set(pid, remembered);
    return remembered;
  }

  #birth(stat: Stat): string {
    return `${this.#boot}:${stat.startTicks}`;
  }
}

/** A process whose first thread has exited shows as a zombie while its other threads work on. */
function isZombie(stat: Stat): boolean {
  return (stat.state === 'Z' || stat.state === 'X') && stat.threads <= 1;
}

function readOwnMb(pid: number): number {
  const [, resident = 0, shared = 0] = (readKernelFile(`/proc/${pid}/statm`) ?? '').split(' ').map(Number);
  return (resident - shared) / PAGES_PER_MB;
}

function readStat(pid: number): Stat | null {
  const text = readKernelFile(`/proc/${pid}/stat`);
  if (!text) return null;
  // The command's name comes first, in brackets, and may hold spaces and brackets itself.
  const fields = text.slice(text.lastIndexOf(')') + 2).split(' ', 22);
  return {
    state: fields[0] ?? 'X',
    parent: Number(fields[1]),
    group: Number(fields[2]),
    session: Number(fields[3]),
    flags: Number(fields[6]),
    threads: Number(fields[17]),
    startTicks: Number(fields[19]),
    rssPages: Number(fields[21]),
  };
}
