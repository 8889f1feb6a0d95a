import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { StopStep } from '../../model/stop-policy.js';
import type { ProcessEntry, ProcessTable } from './process-table.js';
import { membersOf, type ProcessIdentity } from './tree-membership.js';

const FIRST_POLL_MS = 5;
const SLOWEST_POLL_MS = 100;
/** Past this, a killed process is stuck in the kernel or is another user's, and waiting helps no one. */
const KILL_TIMEOUT_MS = 30_000;

export interface TreeOptions {
  readonly mark: string;
  /** The job's own process, which leads its group and session. */
  readonly root: ProcessIdentity | null;
  readonly keepDescendants: boolean;
  /** Whether the root lived until a moment ago. Days after a crash, its number may be a stranger's. */
  readonly rootIsRecent: boolean;
  readonly descendants?: readonly ProcessIdentity[];
  /** Told of each process outside the root's session that carries no mark: only this sighting ties it to the job. */
  readonly onStray?: (stray: ProcessIdentity) => void;
}

const comingSnapshots = new WeakMap<ProcessTable, Promise<ProcessEntry[]>>();

/** A snapshot taken after this call. Trees that ask together share it, or ending 300 jobs would block us for a minute. */
function nextSnapshot(table: ProcessTable): Promise<ProcessEntry[]> {
  const coming =
    comingSnapshots.get(table) ??
    nextTurn().then(() => {
      comingSnapshots.delete(table);
      return table.snapshot();
    });
  comingSnapshots.set(table, coming);
  return coming;
}

/** All the processes of one job. */
export class ProcessTree {
  readonly #table: ProcessTable;
  readonly #options: TreeOptions;
  #known: Map<number, string | null>;
  #sessions: Set<number>;
  #killAt = Number.POSITIVE_INFINITY;

  constructor(table: ProcessTable, options: TreeOptions) {
    const { root, descendants = [] } = options;
    this.#table = table;
    this.#options = options;
    this.#known = new Map([...(root ? [root] : []), ...descendants].map(({ pid, birth }) => [pid, birth]));
    this.#sessions = new Set(root && options.rootIsRecent ? [root.pid] : []);
  }

  /** The processes that are ours to signal and to count. */
  members(snapshot: readonly ProcessEntry[] = this.#table.snapshot()): ProcessEntry[] {
    const { mark, root, keepDescendants, onStray } = this.#options;
    const all = membersOf(snapshot, { mark, known: this.#known, sessions: this.#sessions });
    for (const { pid, birth, session, marks } of all) {
      if (session !== root?.pid && marks.length === 0 && this.#known.get(pid) !== birth) onStray?.({ pid, birth });
    }
    this.#known = new Map(all.map(({ pid, birth }) => [pid, birth]));
    this.#sessions = new Set(all.map(({ session }) => session));
    return keepDescendants && root ? all.filter(({ group }) => group === root.pid) : all;
  }

  /** Gives each member the signal exactly once. Returns whether there was any. */
  signal(signal: NodeJS.Signals, snapshot?: readonly ProcessEntry[]): boolean {
    // By group, so that a child forked since the snapshot is not missed. A group never spans sessions.
    const groups = new Set(this.members(snapshot).map(({ group }) => group));
    for (const group of groups) {
      try {
        if (group > 1) process.kill(-group, signal);
      } catch {
        // It has just ended, or it runs as another user.
      }
    }
    return groups.size > 0;
  }

  /** Cuts an `end` short: SIGKILL comes after this long at the latest. */
  killWithin(ms: number): void {
    this.#killAt = Math.min(this.#killAt, performance.now() + ms);
  }

  /** Resolves once no member is left. With `firstSent`, the first step's signal has gone out already. */
  async end(steps: readonly StopStep[], firstSent = false, onFirstSent?: () => void): Promise<void> {
    const look = (): Promise<ProcessEntry[]> => nextSnapshot(this.#table);
    for (const [index, { signal, waitMs }] of steps.entries()) {
      const snapshot = await look();
      if (!(firstSent && index === 0) && !this.signal(signal, snapshot)) return;
      if (index === 0) onFirstSent?.();
      // A paused job cannot act on the signal.
      this.signal('SIGCONT', snapshot);
      const stepEnd = performance.now() + waitMs;
      const deadline = (): number => Math.min(stepEnd, this.#killAt);
      if (await poll(async () => this.members(await look()).length === 0, deadline)) return;
      if (performance.now() >= this.#killAt) break;
    }
    const giveUpAt = performance.now() + KILL_TIMEOUT_MS;
    await poll(
      async () => !this.signal('SIGKILL', await look()),
      () => giveUpAt,
    );
  }
}

async function poll(isDone: () => Promise<boolean>, deadline: () => number): Promise<boolean> {
  for (let pause = FIRST_POLL_MS; !(await isDone()); pause = Math.min(pause * 2, SLOWEST_POLL_MS)) {
    const left = deadline() - performance.now();
    if (left <= 0) return false;
    await sleep(Math.min(pause, left));
  }
  return true;
}
