// What the end of a hook means for its job, its spider's health and its run.

import type { Updateable } from 'kysely';
import type { Warning } from '../../model/warnings.js';
import { spiderHealthOf } from '../../store/health-records.js';
import { hooksOf, isUnfinishedHook, unfinishedSpiderHooks, updateHook } from '../../store/hook-records.js';
import { latestEndedRun, recountRun } from '../../store/run-records.js';
import type { Store } from '../../store/store.js';
import type { HookRow } from '../../store/tables.js';
import { listed } from '../../text/wording.js';
import { amendHealth, amendJob } from '../run/record/late-warnings.js';

const warning = (message: string): Warning => ({ check: 'hook', message });

export function failureOf({ run, hook, spider, detail }: HookRow): string {
  return `the ${hook} hook failed (${detail}); see crawlctl logs ${run}${spider === null ? '' : ` ${spider}`} --hooks`;
}

/** A job's warnings, with this hook's result in the place of an earlier hook's. */
export function withHookResult(warnings: readonly Warning[], ended: HookRow): Warning[] {
  const others = warnings.filter(({ check }) => check !== 'hook');
  return ended.state === 'failed' ? [...others, warning(failureOf(ended))] : others;
}

/** Call inside a transaction. The checks' baseline is in the spider's own file, which a hook leaves alone. */
export function recordHookEnd(store: Store, ended: HookRow, changes: Updateable<HookRow>): void {
  const { id, run, project, spider } = ended;
  updateHook(store, id, changes);
  if (spider !== null && !isUnfinishedHook(ended)) {
    amendJob(store, run, spider, (warnings) => withHookResult(warnings, ended));
    const health = spiderHealthOf(store, project, spider);
    if (health?.recent[0]?.run === run) amendHealth(store, health, 'hook', withHookResult(health.warnings, ended));
  }
  recountRun(store, run);
}

/** One for each hook that failed, and for each run whose hooks were cut off. */
export function warningsOfHooks(hooks: readonly HookRow[]): Warning[] {
  const cutOff = new Map<string, HookRow[]>();
  for (const row of hooks.filter(({ state }) => state === 'interrupted')) {
    const key = `${row.run} ${row.hook}`;
    cutOff.set(key, cutOff.get(key) ?? []);
    cutOff.get(key)?.push(row);
  }
  const owed = [...cutOff.values()].flatMap((rows) =>
    rows.slice(0, 1).map(({ project, run, hook, detail }) => {
      const whose = hook === 'afterSpider' ? ` of ${listed(rows.map(({ spider }) => spider ?? ''))}` : '';
      return `the ${hook} hook${whose} did not finish (${detail}); to run it: parallel-crawl ${project} --resume --run ${run}`;
    }),
  );
  return [...hooks.filter(({ state }) => state === 'failed').map(failureOf), ...owed].map(warning);
}

/** What no spider's own warnings say: the latest run's own hooks, and the `afterSpider` hooks that are still owed. */
export function hookWarningsIn(store: Store, project: string): Warning[] {
  const latest = latestEndedRun(store, project);
  const ofRun = latest ? hooksOf(store, latest.id).filter(({ spider }) => spider === null) : [];
  return warningsOfHooks([...ofRun, ...unfinishedSpiderHooks(store, project)]);
}
