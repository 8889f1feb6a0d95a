import { explainStorageFault, isBusy } from '../../../errors/storage-fault.js';
import { errorMessage } from '../../../errors/user-error.js';
import { stopForDeadline } from '../../../fleet/policy/deadline.js';
import { stopForFault } from '../../../fleet/policy/run-stop.js';
import { Wakeup } from '../../../fleet/wakeup.js';
import { isSupervisorAlive } from '../../../machine/processes/supervisor-files.js';
import { runtimeDir, type Workspace } from '../../../model/workspace.js';
import { openStore } from '../../../store/open-store.js';
import { runById } from '../../../store/run-records.js';
import {
  countQueuedRuns,
  isInQueue,
  lateStarts,
  NO_SUPERVISOR,
  type StartRecord,
  setSlotsOfQueued,
  setTaker,
  takenStarts,
} from '../../../store/start-records.js';
import type { Store } from '../../../store/store.js';
import { printable, withoutPasswords } from '../../../text/printable.js';
import type { BeforeRun } from '../../hooks/before-run.js';
import { startBeforeRun } from '../../hooks/start-before-run.js';
import { onFailedStart } from '../../notify/run-notifications.js';
import { openWorkspace } from '../../workspace/open-workspace.js';
import { type LiveRun, type RunListener, startRun } from '../execute/start-run.js';
import type { BegunRun } from '../plan/run-request.js';
import { recordDeadRuns } from '../record/dead-runs.js';
import { hasWork } from '../record/open-run.js';
import { planStart, requestOf, type StoredStart, slotsFor } from './plan-start.js';
import { becomeQueueSupervisor, queueSupervisorOf } from './queue-lock.js';
import { endQueuedRun } from './queued-runs.js';
import { startWithRoom } from './slot-use.js';

const LOOK_MS = 200;
/** The spiders' lines go to their logs alone. */
const SILENT: RunListener = { event(): void {}, linesOf: () => () => undefined };
const NO_LONGER_DUE = {
  status: 'finished',
  exitStatus: 0,
  queued: { outcome: 'skipped', reason: 'not-due', detail: 'it was no longer wanted when its turn came' },
} as const;

type Begun = Pick<LiveRun, 'interrupt'> & { readonly finished: Promise<unknown> };

const isLock = (error: unknown): boolean => isBusy((error as Error).cause);

/**
 * Begins each start of the queue in its turn, and supervises all those runs in this one process. Resolves when none
 * is left, or when its own have ended after `stopping`, whose reason is a signal's name.
 */
export async function serveQueue(workspace: Workspace, stopping: AbortSignal): Promise<void> {
  const store = openStore(workspace);
  const { name, lock } = becomeQueueSupervisor(workspace);
  const live = new Map<Begun, Promise<unknown>>();
  const wakeup = new Wakeup();
  async function follow(run: Begun): Promise<void> {
    await run.finished;
    live.delete(run);
    wakeup.wake();
  }
  const interruptAll = (): void => {
    for (const run of live.keys()) run.interrupt(stopping.reason);
  };
  stopping.addEventListener('abort', interruptAll);
  try {
    while (!stopping.aborted && queueSupervisorOf(workspace) === name) {
      try {
        const start = takeStart(workspace, store, name);
        const run = start && (await begin(workspace, store, start));
        if (run) live.set(run, follow(run));
        if (start) continue;
        if (live.size === 0 && countQueuedRuns(store) === 0) break;
      } catch (error) {
        if (!isLock(error)) throw error;
      }
      await wakeup.waitAtMost(LOOK_MS);
    }
  } finally {
    if (stopping.aborted) interruptAll();
    // First, so that the server can start another while these runs end.
    lock.release();
    await Promise.all(live.values());
    store.close();
  }
}

/** The check for room and the taking are one transaction, so no start is taken twice and no slot is given twice. */
function takeStart(workspace: Workspace, store: Store, name: string): StartRecord | undefined {
  recordDeadRuns(workspace, store);
  for (const { run, takenBy, supervisor } of takenStarts(store)) {
    if (supervisor !== NO_SUPERVISOR || takenBy === null) continue;
    if (takenBy !== name && isSupervisorAlive(runtimeDir(workspace), takenBy)) continue;
    // Its taker died, or found the database locked, before it could begin it.
    store.writeTransaction(() => isInQueue(runById(store, run)) && setTaker(store, run, null));
  }
  for (const { run, until } of lateStarts(store, Date.now()))
    endQueuedRun(store, run, { ...stopForDeadline(until), exitStatus: 0 });
  if (!startWithRoom(store)) return undefined;
  return store.writeTransaction(() => {
    const start = startWithRoom(store);
    if (start) setTaker(store, start.run, name);
    return start;
  });
}

/** Null if it ended without a job: it was cancelled meanwhile, has nothing left to run, or cannot start. */
async function begin(workspace: Workspace, store: Store, start: StartRecord): Promise<Begun | null> {
  const { request, fresh }: StoredStart = JSON.parse(start.request);
  const queued = { run: start.run, ownCrawl: start.ownCrawl === 1 };
  // As for ticks of --due, one cause is told once, however many starts it fails.
  const tell = (error: unknown): Promise<void> =>
    onFailedStart({ ...request, due: true, home: workspace.home }, console.error)(error).catch(() => {});
  async function planAndStart(begun?: BegunRun): Promise<LiveRun | null> {
    const plan = await planStart(workspace, store, request, start.askedAt, { queued, begun });
    setSlotsOfQueued(store, plan.project, slotsFor(plan));
    return hasWork(plan)
      ? startRun(workspace, store, { ...plan, fresh: new Set([...plan.fresh, ...fresh]) }, SILENT)
      : null;
  }
  try {
    // For what has been added to .env since.
    await openWorkspace(workspace.home);
    const before = await startBeforeRun(workspace, store, { ...requestOf(request), queued }, start.askedAt);
    const run = before ? afterHook(before, planAndStart, tell) : await planAndStart();
    if (run) return run;
    endQueuedRun(store, start.run, NO_LONGER_DUE);
  } catch (error) {
    if (isLock(error)) throw error;
    if (!isInQueue(runById(store, start.run))) return null;
    const cause = printable(withoutPasswords(errorMessage(explainStorageFault(error, 'the workspace'))));
    endQueuedRun(store, start.run, stopForFault(`the run could not start: ${cause}`));
    await tell(error);
  }
  return null;
}

/** Returns at once, so that a slow `beforeRun` holds up no other start. */
function afterHook(
  before: BeforeRun,
  planAndStart: (begun: BegunRun) => Promise<LiveRun | null>,
  tell: (error: unknown) => Promise<void>,
): Begun {
  let run: LiveRun | null = null;
  let stoppedBy: NodeJS.Signals | undefined;
  async function carryOn(): Promise<void> {
    if (await before.finished) return;
    run = await planAndStart(before.begun);
    if (stoppedBy) run?.interrupt(stoppedBy);
    await (run?.finished ?? before.closeAsIdle());
  }
  return {
    finished: carryOn()
      .catch(tell)
      .then(() => before.close())
      .catch(console.error),
    interrupt(signal): void {
      stoppedBy = signal;
      (run ?? before).interrupt(signal);
    },
  };
}
