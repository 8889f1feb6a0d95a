// Which hooks a run takes over from earlier ones. Call these inside a transaction.

import { isSupervisorAlive } from '../../machine/processes/supervisor-files.js';
import type { HookFacts } from '../../model/hooks.js';
import { runtimeDir, type Workspace } from '../../model/workspace.js';
import {
  addHook,
  crashedWithoutHook,
  deleteHook,
  hooksOf,
  newHook,
  unfinishedSpiderHooks,
  updateHook,
} from '../../store/hook-records.js';
import { recountRun } from '../../store/run-records.js';
import type { Store } from '../../store/store.js';
import type { HookRow, RunRow } from '../../store/tables.js';
import type { RunPlan } from '../run/plan/plan-run.js';
import { publishedBy } from '../run/record/published-by.js';
import { isResumed } from './plan-hooks.js';

/** Of an unfinished hook: whether nobody is going to run it. */
export function isAbandoned(workspace: Workspace, { state, supervisor }: HookRow): boolean {
  return state === 'interrupted' || !isSupervisorAlive(runtimeDir(workspace), supervisor);
}

export function takeOver(store: Store, hook: HookRow, supervisor: string): HookRow {
  const changes = { state: 'queued', supervisor } as const;
  updateHook(store, hook.id, changes);
  return { ...hook, ...changes };
}

/** A crawl may be published just as its supervisor dies. A resume would report it again, but a new run would not. */
function oweUnrecordedCrawls(workspace: Workspace, store: Store, own: RunRow, spiders: ReadonlySet<string>): void {
  for (const { run, spider } of crashedWithoutHook(store, own.project)) {
    const crashed = { ...own, id: run };
    const published = run !== own.id && spiders.has(spider) && publishedBy(workspace, crashed, spider);
    if (!published) continue;
    const hook = newHook(crashed, 'afterSpider', { spider, outcome: 'ok', reason: null, ...published });
    addHook(store, { ...hook, state: 'interrupted' });
  }
}

/**
 * Puts on record as this run's, and returns, the hooks that it starts with: what it left earlier, its `afterRun`, and
 * what other runs left of its spiders, whose items would otherwise never be loaded.
 */
export function takeOwedHooks(workspace: Workspace, store: Store, plan: RunPlan, run: RunRow): HookRow[] {
  if (run.trial) return [];
  const { config } = plan.hooks;
  const { jobs, settled } = plan.fleet;
  const starting = new Set([...jobs, ...settled.map(({ job }) => job)].map(({ spider }) => spider));
  const isMember = ({ spider, run: id }: HookRow): boolean =>
    id === run.id || plan.selection === null || starting.has(spider ?? '');
  const own = hooksOf(store, run.id).filter((hook) => isResumed(hook, plan.request.resume));
  const hasSuccessor = ({ spider, facts }: HookRow): boolean =>
    starting.has(spider ?? '') && (JSON.parse(facts) as HookFacts).outcome !== 'ok';
  const failed = own.filter(({ state, spider }) => spider !== null && state === 'failed');
  // A run that has come this far without its `beforeRun` has a project that no longer has one.
  for (const { id } of [...own.filter(({ hook }) => hook === 'beforeRun'), ...failed.filter(hasSuccessor)])
    deleteHook(store, id);
  if (config.afterSpider !== undefined) oweUnrecordedCrawls(workspace, store, run, starting);
  const owed = [
    ...unfinishedSpiderHooks(store, run.project).filter((hook) => isMember(hook) && isAbandoned(workspace, hook)),
    ...failed.filter((hook) => !hasSuccessor(hook)),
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
