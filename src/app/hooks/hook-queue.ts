import { setTimeout as sleep } from 'node:timers/promises';
import { errorMessage } from '../../errors/user-error.js';
import type { LaunchedJob } from '../../fleet/launcher.js';
import { endSurvivors } from '../../machine/processes/end-survivors.js';
import { isSupervisorAlive } from '../../machine/processes/supervisor-files.js';
import type { ExplainedOutcome } from '../../model/jobs.js';
import { runtimeDir } from '../../model/workspace.js';
import { startedHooks, updateHook } from '../../store/hook-records.js';
import type { Store } from '../../store/store.js';
import type { HookRow } from '../../store/tables.js';
import type { WriteBacklog } from '../run/record/write-backlog.js';
import { type HookSetting, isInside, launchHook } from './hook-process.js';
import { recordHookEnd } from './hook-results.js';

const DEFAULT_CONCURRENCY = 4;
const TURN_POLL_MS = 100;

export type HookWrites = Pick<WriteBacklog, 'add' | 'attempt'>;
type HookEnd = Pick<HookRow, 'state' | 'detail'> & Partial<Pick<HookRow, 'seconds' | 'exitCode'>>;

interface Entry {
  readonly row: HookRow;
  readonly resolve: (ended: HookRow) => void;
  launched?: LaunchedJob;
  stoppedFor?: ExplainedOutcome;
}

/** Runs hooks that are on record as ours, a few at a time, and records how they end. */
export class HookQueue {
  readonly #setting: HookSetting;
  readonly #store: Store;
  readonly #writes: HookWrites;
  readonly #waiting = new Set<Entry>();
  readonly #active = new Set<Entry>();

  constructor(setting: HookSetting, store: Store, writes: HookWrites = directWrites(store)) {
    this.#setting = setting;
    this.#store = store;
    this.#writes = writes;
  }

  /** Resolves when nothing of the hook is left running. It never rejects. */
  run(row: HookRow): Promise<HookRow> {
    return new Promise((resolve) => {
      this.#waiting.add({ row, resolve });
      queueMicrotask(() => this.#startMore());
    });
  }

  /** Stops the hooks that it has now. One that has exited keeps its own result. */
  stop(reason: ExplainedOutcome, killWithinMs: number = Number.POSITIVE_INFINITY): void {
    for (const entry of [...this.#active, ...this.#waiting]) {
      entry.stoppedFor ??= reason;
      entry.launched?.stop(reason, killWithinMs);
    }
  }

  #startMore(): void {
    for (const entry of this.#waiting) {
      if (this.#active.size >= (this.#setting.config.concurrency ?? DEFAULT_CONCURRENCY)) return;
      // One spider's hooks run in the order of its crawls.
      if ([...this.#active].some(({ row }) => row.spider === entry.row.spider)) continue;
      this.#waiting.delete(entry);
      this.#active.add(entry);
      void this.#carryOut(entry);
    }
  }

  async #carryOut(entry: Entry): Promise<void> {
    const end = await this.#attempt(entry).catch(
      (error): HookEnd => ({ state: 'failed', detail: `could not start: ${errorMessage(error)}` }),
    );
    // One that we never launched may still have a dead supervisor's processes.
    const changes = { ...end, ...(entry.launched && { startedBy: null }) };
    const ended = { ...entry.row, ...changes };
    try {
      this.#writes.add(() => recordHookEnd(this.#store, ended, changes));
    } catch (error) {
      this.#setting.logFault(errorMessage(error));
    }
    this.#active.delete(entry);
    entry.resolve(ended);
    this.#startMore();
  }

  async #attempt(entry: Entry): Promise<HookEnd> {
    while (!entry.stoppedFor && !this.#takesTurn(entry.row)) await this.#waitForTurn(entry.row);
    if (entry.stoppedFor) return { state: 'interrupted', detail: entry.stoppedFor.detail };
    entry.launched = launchHook(this.#setting, entry.row);
    const { outcome, reason, detail, seconds, exitCode } = (await entry.launched.ended).result;
    if (outcome !== 'ok' && outcome !== 'failed') return { state: 'interrupted', detail, seconds, exitCode };
    // Its exit code alone counts, whatever its output looks like.
    if (exitCode === 0 && !entry.launched.stoppedFor) return { state: 'ok', detail: null, seconds, exitCode };
    return {
      state: 'failed',
      detail: reason === 'timeout' ? `${detail}, its hooks.timeout` : detail,
      seconds,
      exitCode,
    };
  }

  /** Two runs never have the same hook going for the same spider: two of `git pull` at once would fail. */
  #takesTurn(row: HookRow): boolean {
    const taken = this.#writes.attempt(() => {
      if (!isInside(row) && startedHooks(this.#store, row).length > 0) return false;
      const unjudged = { seconds: null, exitCode: null, detail: null };
      const startedBy = this.#setting.keeper.supervisor;
      updateHook(this.#store, row.id, { ...unjudged, state: 'running', startedBy, startedAt: Date.now() });
      return true;
    });
    return taken === true;
  }

  async #waitForTurn(row: HookRow): Promise<void> {
    const folder = runtimeDir(this.#setting.workspace);
    for (const { id, startedBy } of startedHooks(this.#store, row)) {
      if (startedBy === null || isSupervisorAlive(folder, startedBy)) continue;
      await endSurvivors(folder, startedBy, 'unknown');
      this.#writes.attempt(() => {
        // Another run may have come to the same point first, and have started it again.
        if (startedHooks(this.#store, row).some((other) => other.id === id && other.startedBy === startedBy))
          updateHook(this.#store, id, { startedBy: null });
      });
    }
    await sleep(TURN_POLL_MS);
  }
}

function directWrites(store: Store): HookWrites {
  return { add: (write) => store.writeTransaction(write), attempt: (work) => store.writeTransaction(work) };
}
