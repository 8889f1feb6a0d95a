// What must be known of a run, and put on record, for its `beforeRun` hook to run ahead of its plan.

import type { ParsedSettings } from '../../fleet/policy/run-settings.js';
import { parseClusterAddress } from '../../model/cluster.js';
import type { HooksConfig } from '../../model/hooks.js';
import type { ProjectConfig } from '../../model/project.js';
import type { RunOptions } from '../../model/runs.js';
import type { Workspace } from '../../model/workspace.js';
import { addHook, hooksOf, newHook } from '../../store/hook-records.js';
import { queueJobs } from '../../store/job-records.js';
import { spidersUnderWay } from '../../store/live-jobs.js';
import { addRun, runById, updateRun } from '../../store/run-records.js';
import type { Store } from '../../store/store.js';
import type { HookRow } from '../../store/tables.js';
import { isValidName } from '../../text/names.js';
import { type Outset, outsetOf } from '../run/plan/outset.js';
import { planRun } from '../run/plan/plan-run.js';
import type { BegunRun, RunRequest } from '../run/plan/run-request.js';
import { newMembers } from '../run/plan/selection.js';
import { settingsForRun } from '../run/plan/settings-for-run.js';
import { liveColumns, requireInQueue, unusedRunId } from '../run/record/open-run.js';
import { takeOver } from './owed-hooks.js';

export interface Beginning {
  readonly outset: Outset;
  readonly queued: RunRequest['queued'];
  readonly config: HooksConfig;
  readonly settings: ParsedSettings;
  /** The spiders that are known to be in the run already, so that a resume knows them and a schedule leaves them alone. */
  readonly expected: readonly string[];
}

function unsucceededHook(store: Store, run: string): HookRow | undefined {
  return hooksOf(store, run).find(({ hook, state }) => hook === 'beforeRun' && state !== 'ok');
}

/** Null if the hook is not to run. It reads no definition, unless it must find out what is due, or whether the run is a trial. */
export async function beginningOf(
  workspace: Workspace,
  store: Store,
  request: RunRequest,
  config: ProjectConfig,
  askedAt: number,
): Promise<Beginning | null> {
  const outset = outsetOf(workspace, store, request, askedAt);
  const resumed = outset.earlier.run;
  if (resumed && !unsucceededHook(store, resumed.id)) return null;
  const { settings } = settingsForRun(outset.project, outset.options, { loaded: { config }, scrapaiCommand: null });
  const named = {
    outset,
    queued: request.queued,
    config: config.hooks ?? {},
    settings,
    expected: outset.names?.filter(isValidName) ?? [],
  };
  if (!resumed && (outset.options.arg ?? outset.options.exec) !== undefined) {
    // Other arguments or another command make a trial, which runs no hook.
    const plan = await planRun(workspace, store, request, askedAt).catch(() => null);
    if (plan?.options.variant) return null;
  }
  if (resumed || request.queued || !request.options?.due) return named;
  // Most ticks have nothing to do. A plan that fails may be just what the hook mends.
  const fleet = (await planRun(workspace, store, request, askedAt).catch(() => null))?.fleet;
  if (!fleet) return named;
  const expected = [...fleet.jobs, ...fleet.settled.map(({ job }) => job)].map(({ spider }) => spider);
  return expected.length > 0 ? { ...named, expected } : null;
}

function storable({ cluster, ...options }: RunOptions): RunOptions {
  return { ...options, cluster: cluster && parseClusterAddress(cluster).publicUrl };
}

/** Null when another run has all the due spiders by now. */
export function recordBeginning(
  store: Store,
  { outset, queued, expected, settings }: Beginning,
  supervisor: string,
): { begun: BegunRun; hook: HookRow } | null {
  const { project, selection, options, earlier } = outset;
  const begunAs = (id: string): { begun: BegunRun; hook: HookRow } => {
    const left = unsucceededHook(store, id);
    const hook = left ? takeOver(store, left, supervisor) : newHook({ id, project, supervisor }, 'beforeRun');
    if (!left) addHook(store, hook);
    return { begun: { id, earlier }, hook };
  };
  return store.writeTransaction(() => {
    requireInQueue(store, queued);
    // If another process has resumed it first, this becomes a new run.
    const isOurs = earlier.run && runById(store, earlier.run.id)?.supervisor === earlier.run.supervisor;
    const known = queued?.run ?? (isOurs ? earlier.run?.id : undefined);
    if (known !== undefined) {
      updateRun(store, known, liveColumns(supervisor, settings.until, runById(store, known)));
      return begunAs(known);
    }
    const underWay = options.due && expected.length > 0 ? spidersUnderWay(store, project) : null;
    if (underWay && expected.every((spider) => underWay.has(spider))) return null;
    const live = liveColumns(supervisor, settings.until);
    const run = { ...live, id: unusedRunId(store), project, selection, startedAt: live.seenAt };
    addRun(store, {
      ...run,
      options: JSON.stringify(storable(options)),
      slots: 0,
      trial: 0,
      degraded: 0,
      hooksSpiders: 0,
    });
    queueJobs(
      store,
      run,
      newMembers(expected).map(({ name, seq }) => ({ spider: name, seq })),
    );
    return begunAs(run.id);
  });
}
