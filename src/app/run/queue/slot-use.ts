import { hasRoomFor, type SlotUse, slotsKeptForQueue } from '../../../fleet/policy/queue-share.js';
import type { Workspace } from '../../../model/workspace.js';
import { hasStarts, jobsInSlots, nextStart, type StartRecord, takenStarts } from '../../../store/start-records.js';
import type { Store } from '../../../store/store.js';
import type { RunRow } from '../../../store/tables.js';
import { isQueueServed } from './queue-lock.js';

function slotUse(store: Store): SlotUse {
  return { jobs: jobsInSlots(store), taken: takenStarts(store) };
}

/** The start whose turn it is, if the budget has room for it. */
export function startWithRoom(store: Store): StartRecord | undefined {
  const next = nextStart(store);
  return next && hasRoomFor(next, slotUse(store)) ? next : undefined;
}

/** A queue that nothing serves, as after a reboot, costs other runs no slot. */
export function slotsOwedToQueue(workspace: Workspace, store: Store, run: RunRow): number {
  return hasStarts(store) && isQueueServed(workspace) ? slotsKeptForQueue(run, slotUse(store), nextStart(store)) : 0;
}
