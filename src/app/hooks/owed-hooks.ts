// Which hooks a run takes over from earlier ones. Call these inside a transaction.
import { isSupervisorAlive } from '../../machine/processes/supervisor-files.js';
import { runtimeDir, type Workspace } from '../../model/workspace.js';
import { addHook, deleteHook, hooksOf, newHook, unfinishedSpiderHooks, updateHook } from '../../store/hook-records.js';
import { recountRun } from '../../store/run-records.js';
import type { Store } from '../../store/store.js';
import type { HookRow, RunRow } from '../../store/tables.js';
import type { RunPlan } from '../run/plan/plan-run.js';
import { isResumed, takesHooks } from './plan-hooks.js';

/** Of an unfinished hook: whether nobody is going to run it. */
export function isAbandoned(workspace: Workspace, { state, supervisor }: HookRow): boolean {
  return state === 'interrupted' || !isSupervisorAlive(runtimeDir(workspace), supervisor);
}

export function takeOver(store: Store, hook: HookRow, supervisor: string): HookRow {
  const changes = { state: 'queued', supervisor } as const;
  updateHook(store, hook.id, changes);
  return { ...hook, ...changes };
}

/**
 * Puts on record as this run's, and returns, the hooks that it starts with: what it left earlier, its `afterRun`, and
 * what other runs left of its spiders, whose items would otherwise never be loaded.
 */
export function takeOwedHooks(workspace: Workspace, store: Store, plan: RunPlan, run: RunRow): HookRow[] {
  if (!takesHooks(plan.request)) return [];
  const { config } = plan.hooks;
  const { jobs, settled } = plan.fleet;
  const starting = new Set([...jobs, ...settled.map(({ job }) => job)].map(({ spider }) => spider));
  const isMember = ({ spider, run: id }: HookRow): boolean =>
    id === run.id || plan.selection === null || starting.has(spider ?? '');
  const own = hooksOf(store, run.id).filter((hook) => isResumed(hook, plan.request.resume));
  // The run has come this far without it, so the project no longer has one.
  for (const { id, hook } of own) if (hook === 'beforeRun') deleteHook(store, id);
  const owed = [
    ...unfinishedSpiderHooks(store, run.project).filter((hook) => isMember(hook) && isAbandoned(workspace, hook)),
    // A spider that runs again gets a new hook.
    ...own.filter(({ state, spider }) => spider !== null && state === 'failed' && !starting.has(spider)),
    ...own.filter(({ hook }) => hook === 'afterRun').slice(-1),
  ];
  const taken = owed.flatMap((hook) => {
    if (config[hook.hook] !== undefined) return takeOver(store, hook, run.supervisor);
    deleteHook(store, hook.id);
    recountRun(store, hook.run);
    return [];
  });
  if (config.afterRun === undefined || taken.some(({ hook }) => hook === 'afterRun')) return taken;
  // What a failed one should have done, this one will.
  for (const { id, hook, state } of hooksOf(store, run.id))
    if (hook === 'afterRun' && state === 'failed') deleteHook(store, id);
  const afterRun = newHook(run, 'afterRun');
  addHook(store, afterRun);
  return [...taken, afterRun];
}
