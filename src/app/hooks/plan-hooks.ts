import { stoppingSeconds } from '../../fleet/policy/deadline.js';
import { secondsToKeepFor } from '../../fleet/policy/hook-time.js';
import type { ParsedSettings } from '../../fleet/policy/run-settings.js';
import type { HookName, HooksConfig } from '../../model/hooks.js';
import { hooksOf, isUnfinishedHook, recentHookSeconds } from '../../store/hook-records.js';
import type { Store } from '../../store/store.js';
import type { HookRow, RunRow } from '../../store/tables.js';
import { isOneOff, type ResumeRequest, type RunRequest } from '../run/plan/run-request.js';

/** How many of the latest durations say what a hook needs. */
const REMEMBERED = { afterSpider: 200, afterRun: 5 };
const GRACE_SHARE = 0.6;

/** When a hook is stopped so that the run ends by its deadline, and how long it may take over that. */
export interface HookCutOff {
  readonly at: number;
  readonly graceMs: number;
}

export interface HookPlan {
  readonly config: HooksConfig;
  readonly until: number | null;
  /** The deadline for the jobs, which leaves time for the hooks after them. */
  readonly jobsUntil: number | null;
  readonly cutOffs: Partial<Record<HookName, HookCutOff>>;
  /** The resumed run has hooks to run, even if it has no job left. */
  readonly areOwed: boolean;
}

export function isResumed(hook: HookRow, resume: ResumeRequest | undefined): boolean {
  return isUnfinishedHook(hook) || (hook.state === 'failed' && resume?.failed === true);
}

export function cutOffBefore(end: number, seconds: number, graceSeconds: number): HookCutOff {
  const stoppingMs = 1000 * Math.max(0, stoppingSeconds(seconds, graceSeconds));
  return { at: end - stoppingMs, graceMs: stoppingMs * GRACE_SHARE };
}

export function planHooks(
  store: Store,
  request: RunRequest,
  configured: HooksConfig | undefined,
  { until, grace }: ParsedSettings,
  resumed: RunRow | null,
): HookPlan {
  const config = (!isOneOff(request) && configured) || {};
  const earlier = resumed ? hooksOf(store, resumed.id) : [];
  const areOwed = earlier.some((hook) => hook.hook !== 'beforeRun' && isResumed(hook, request.resume));
  if (until === null) return { config, until, jobsUntil: null, cutOffs: {}, areOwed };
  const cutOffs: HookPlan['cutOffs'] = {};
  let end = until;
  for (const hook of ['afterRun', 'afterSpider'] as const) {
    if (config[hook] === undefined) continue;
    const recent = recentHookSeconds(store, request.project.trim(), hook, REMEMBERED[hook]);
    const seconds = secondsToKeepFor(recent, (until - Date.now()) / 1000);
    cutOffs[hook] = cutOffBefore(end, seconds, grace);
    end -= Math.round(seconds * 1000);
  }
  return { config, until, jobsUntil: end, cutOffs, areOwed };
}
