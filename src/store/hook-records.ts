import { randomUUID } from 'node:crypto';
import type { Updateable } from 'kysely';
import type { HookFacts, HookName } from '../model/hooks.js';
import { reusableQuery } from './reusable-query.js';
import type { Store } from './store.js';
import type { HookRow, RunRow } from './tables.js';

const UNFINISHED = ['queued', 'running', 'interrupted'] as const;

export type HookKey = Pick<HookRow, 'project' | 'hook' | 'spider'>;

export function isUnfinishedHook({ state }: Pick<HookRow, 'state'>): boolean {
  return state !== 'ok' && state !== 'failed';
}

export function newHook(
  { id: run, project, supervisor }: Pick<RunRow, 'id' | 'project' | 'supervisor'>,
  hook: HookName,
  job?: HookFacts & { readonly spider: string },
): HookRow {
  const facts: HookFacts | undefined = job && {
    outcome: job.outcome,
    reason: job.reason,
    items: job.items,
    output: job.outcome === 'ok' ? job.output : null,
  };
  return {
    ...{ id: randomUUID(), run, project, hook, spider: job?.spider ?? null, facts: JSON.stringify(facts ?? null) },
    ...{ state: 'queued', supervisor, startedBy: null, queuedAt: Date.now() },
    ...{ startedAt: null, seconds: null, exitCode: null, detail: null },
  };
}

export function addHook(store: Store, row: HookRow): void {
  store.run(store.query.insertInto('hooks').values(row));
}

export function updateHook(store: Store, id: string, changes: Updateable<HookRow>): void {
  store.run(store.query.updateTable('hooks').set(changes).where('id', '=', id));
}

export function deleteHook(store: Store, id: string): void {
  store.run(store.query.deleteFrom('hooks').where('id', '=', id));
}

/** Oldest first. */
export function hooksOf(store: Store, run: string): HookRow[] {
  return store.all(store.query.selectFrom('hooks').selectAll().where('run', '=', run).orderBy('queuedAt'));
}

const selectUnsucceeded = reusableQuery((query, { run }: { run: string }) =>
  query
    .selectFrom('hooks')
    .select('state')
    .where('run', '=', run)
    .where('hook', '!=', 'beforeRun')
    .where('state', '!=', 'ok'),
);

/** Of the hooks that follow a run's jobs. */
export function countHookFaults(store: Store, run: string): { failedHooks: number; owedHooks: number } {
  const states = store.all(selectUnsucceeded(store, { run })).map(({ state }) => state);
  const count = (wanted: HookRow['state']): number => states.filter((state) => state === wanted).length;
  return { failedHooks: count('failed'), owedHooks: count('interrupted') };
}

/** The `afterSpider` hooks of any run that have not come to an end of their own, oldest first. */
export function unfinishedSpiderHooks(store: Store, project: string, spider?: string): HookRow[] {
  const hooks = store.query.selectFrom('hooks').selectAll().where('project', '=', project);
  return store.all(
    hooks
      .where('state', 'in', UNFINISHED)
      .where('hook', '=', 'afterSpider')
      .$if(spider !== undefined, (narrowed) => narrowed.where('spider', '=', spider ?? ''))
      .orderBy('queuedAt'),
  );
}

/** Those of this hook and spider, in any run, whose processes may still be there. */
export function startedHooks(store: Store, { project, hook, spider }: HookKey): HookRow[] {
  const hooks = store.query.selectFrom('hooks').selectAll().where('project', '=', project);
  const started = hooks.where('state', 'in', UNFINISHED).where('startedBy', 'is not', null);
  return store.all(started.where('hook', '=', hook).where('spider', 'is', spider));
}

/** The jobs that a crash cut off, of spiders that no run has judged since, and that have no hook on record. */
export function crashedWithoutHook(store: Store, project: string): { run: string; spider: string }[] {
  return store.all(
    store.query
      .selectFrom('standings')
      .innerJoin('runs', 'runs.id', 'leftByRun')
      .innerJoin('jobs', (join) => join.onRef('jobs.run', '=', 'runs.id').onRef('jobs.spider', '=', 'standings.spider'))
      .leftJoin('hooks', (join) => join.onRef('hooks.run', '=', 'runs.id').onRef('hooks.spider', '=', 'jobs.spider'))
      .select(['jobs.run', 'jobs.spider'])
      .where('standings.project', '=', project)
      .where('hooksSpiders', '=', 1)
      .where('jobs.outcome', '=', 'interrupted')
      .where('jobs.reason', '=', 'crashed')
      .where('hooks.id', 'is', null),
  );
}

/** A run that closes leaves its unfinished hooks to a later one. */
export function interruptHooksOf(store: Store, { project, supervisor }: RunRow): void {
  const open = store.query
    .updateTable('hooks')
    .where('project', '=', project)
    .where('state', 'in', ['queued', 'running']);
  store.run(open.set({ state: 'interrupted', detail: 'its supervisor died' }).where('supervisor', '=', supervisor));
}

/** How long the latest hooks of this name ran, whether or not they came to their end. */
export function recentHookSeconds(store: Store, project: string, hook: HookName, count: number): number[] {
  const hooks = store.query.selectFrom('hooks').select('seconds').where('project', '=', project);
  const timed = hooks.where('hook', '=', hook).where('seconds', 'is not', null);
  return store.all(timed.orderBy('startedAt', 'desc').limit(count)).map(({ seconds }) => seconds ?? 0);
}
