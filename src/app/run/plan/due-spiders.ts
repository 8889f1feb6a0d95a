import { nextDueAt } from '../../../fleet/policy/due.js';
import type { ExplainedOutcome } from '../../../model/jobs.js';
import { spiderHealthIn } from '../../../store/health-records.js';
import { spidersUnderWay } from '../../../store/live-jobs.js';
import type { Store } from '../../../store/store.js';
import { counted, localTime } from '../../../text/wording.js';
import type { JobSources } from './job-maker.js';

const notDue = (detail: string): ExplainedOutcome => ({ outcome: 'skipped', reason: 'not-due', detail });

/** Gives, for a name, why `--due` leaves that spider out, or null if it runs. */
export function whyNotDue(
  store: Store,
  sources: JobSources,
  now: number,
  ownRun?: string,
): (name: string) => ExplainedOutcome | null {
  const { project, summaries, source } = sources;
  const underWay = spidersUnderWay(store, project, ownRun);
  const healthByName = new Map(spiderHealthIn(store, project).map((health) => [health.spider, health]));
  const { schedule = null } = source.loaded.config;
  return (name) => {
    const health = healthByName.get(name);
    // A name without a definition is a command's own, or else a slip, which must come to light.
    const isRunnable = (sources.options.exec ?? source.loaded.config.command) !== undefined;
    const spider = summaries.get(name) ?? { schedule, invalid: isRunnable ? null : name, unsupported: null };
    const dueAt = nextDueAt(spider, health);
    if (dueAt === null) return notDue(spider.schedule === null ? 'it has no schedule' : 'its schedule has ended');
    if (dueAt > now) {
      const failures = health?.failuresInRow ?? 0;
      return notDue(`next due ${localTime(dueAt)}${failures > 0 ? `, after ${counted(failures, 'failed run')}` : ''}`);
    }
    return underWay.has(name) ? { outcome: 'skipped', reason: 'already-running', detail: 'another run has it' } : null;
  };
}

/** A crontab line that can never start anything should not be quiet about it. */
export function scheduleWarnings({ project, summaries, source }: JobSources): string[] {
  const hasSchedule =
    source.loaded.config.schedule !== undefined || [...summaries.values()].some(({ schedule }) => schedule !== null);
  return hasSchedule
    ? []
    : [`--due: no spider has a schedule; put "schedule": "every 1 day" in projects/${project}/project.json`];
}
