import { errorMessage, UserError } from '../../errors/user-error.js';
import type { Workspace } from '../../model/workspace.js';
import { hasWarningsOf } from '../../store/health-records.js';
import type { Store } from '../../store/store.js';
import { projectsWithData } from '../inspect/crawled-spiders.js';
import { deliverOwed } from './deliver.js';

const TICK_MS = 60_000;
/** A crash or a recrawl leaves something owed without a warning. */
const TICKS_BETWEEN_SWEEPS = 15;

/** For the server: catches up at once, and then each minute while a delivery is owed. Returns the function that stops it. */
export function keepDelivering(workspace: Workspace, store: Store, warn: (line: string) => void): () => void {
  const stop = new AbortController();
  const busy = new Set<string>();
  let ticks = 0;

  async function catchUp(project: string, sweeps: boolean): Promise<void> {
    if (busy.has(project)) return;
    busy.add(project);
    try {
      if (!sweeps && !hasWarningsOf(store, project, 'delivery')) return;
      for (const note of (await deliverOwed(workspace, store, project, { signal: stop.signal })).notes) warn(note);
    } catch (error) {
      // The report names a faulty project.json.
      if (!stop.signal.aborted && !(error instanceof UserError)) warn(`${project}: ${errorMessage(error)}`);
    } finally {
      busy.delete(project);
    }
  }

  function tick(): void {
    const sweeps = ticks++ % TICKS_BETWEEN_SWEEPS === 0;
    try {
      for (const project of projectsWithData(workspace)) void catchUp(project, sweeps);
    } catch (error) {
      warn(`nothing can be delivered: ${errorMessage(error)}`);
    }
  }

  tick();
  const timer = setInterval(tick, TICK_MS);
  return () => {
    clearInterval(timer);
    stop.abort();
  };
}
