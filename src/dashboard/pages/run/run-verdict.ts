import type { RunView } from '../../../model/run-views.js';
import { runState } from '../../../model/runs.js';
import { grouped } from '../../../text/wording.js';

/** A run's state in a word or two, and the state whose colour it takes. Only a run without a fault is `finished`. */
export function verdictOf(run: RunView): { readonly label: string; readonly like: string } {
  const state = runState(run);
  const { ok, failed, interrupted, 'not-started': notStarted } = run.tally;
  if (state === 'running' && run.outage) return { label: 'network down', like: 'waiting' };
  if (state !== 'finished') return { label: state, like: state };
  if (failed > 0) return { label: failed === run.total ? 'failed' : `${grouped(failed)} failed`, like: 'failed' };
  if (interrupted + notStarted > 0) return { label: 'incomplete', like: 'interrupted' };
  if (run.degraded > 0) return { label: 'degraded', like: 'degraded' };
  if (run.failedHooks + run.owedHooks > 0)
    return { label: run.failedHooks > 0 ? 'hook failed' : 'hook owed', like: 'degraded' };
  return ok > 0 ? { label: state, like: state } : { label: 'nothing ran', like: 'skipped' };
}
