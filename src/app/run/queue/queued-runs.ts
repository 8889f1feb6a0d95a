// What can happen to a run while it is in the queue, where no supervisor answers for it.
import { CANCELLED, type RunStop, stopForCancel } from '../../../fleet/policy/run-stop.js';
import type { Steering } from '../../../model/runs.js';
import { datePausedJobs, isUnfinished, markPausedJobs, settleOpenJobs, updateJob } from '../../../store/job-records.js';
import { closeRun, countJobs, runById, updateRun } from '../../../store/run-records.js';
import { isInQueue } from '../../../store/start-records.js';
import { hasSteering, postSteering } from '../../../store/steering-records.js';
import type { Store } from '../../../store/store.js';

/** Does nothing to a run that has begun or ended meanwhile. */
export function endQueuedRun(store: Store, id: string, stop: Omit<RunStop, 'running'>): void {
  store.writeTransaction(() => {
    const run = runById(store, id);
    if (!run || !isInQueue(run)) return;
    settleOpenJobs(store, id, stop.queued);
    closeRun(store, run, { status: stop.status, exitStatus: stop.exitStatus, endedAt: Date.now() });
  });
}

/** Leaves a request for a live run's supervisor. For a run in the queue, it also shows on the record at once. */
export function steerRun(store: Store, run: string, request: Steering): void {
  store.writeTransaction(() => {
    const row = runById(store, run);
    if (row?.status !== 'running') return;
    postSteering(store, run, request);
    if (isInQueue(row)) steerQueuedRun(store, run, request);
  });
}

function steerQueuedRun(store: Store, run: string, { action, spider }: Steering): void {
  if (action === 'speed' || (spider !== null && !isUnfinished(store, run, spider))) return;
  const pauses = action === 'pause' || action === 'drain';
  if (action === 'cancel') {
    if (spider !== null) updateJob(store, run, spider, { ...CANCELLED, state: 'done' });
    if (spider === null || countJobs(store, run).open === 0) endQueuedRun(store, run, stopForCancel());
  } else if (spider !== null) {
    updateJob(store, run, spider, { state: pauses ? 'paused' : 'queued' });
  } else {
    updateRun(store, run, { paused: pauses ? 1 : 0 });
    if (!pauses) markPausedJobs(store, run, []);
  }
  datePausedJobs(store, run, runById(store, run)?.paused === 1, Date.now());
}

export function awaitsAnswer(store: Store, run: string): boolean {
  return hasSteering(store, run) && !isInQueue(runById(store, run));
}
