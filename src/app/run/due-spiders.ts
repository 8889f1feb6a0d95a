import { nextDueAt } from '../../fleet/policy/due.js';
import type { Ruling } from '../../model/jobs.js';
import { counted, localTime } from '../../model/wording.js';
import { spidersUnderWay } from '../../store/live-jobs.js';
import { standingsIn } from '../../store/standing-records.js';
import type { Store } from '../../store/store.js';
import type { JobSources } from './job-maker.js';

const notDue = (detail: string): Ruling => ({ outcome: 'skipped', reason: 'not-due', detail });

/** Gives, for a name, why `--due` leaves that spider out, or null if it runs. */
export function whyNotDue(store: Store, sources: JobSources, now: number): (name: string) => Ruling | null {
  const { project, summaries, source } = sources;
  const underWay = spidersUnderWay(store, project);
  const standings = new Map(standingsIn(store, project).map((standing) => [standing.spider, standing]));
  const { schedule = null } = source.loaded.config;
  return (name) => {
    const standing = standings.get(name);
    // A name without a definition is a command's own, or else a slip, which must come to light.
    const isRunnable = (sources.options.exec ?? source.loaded.config.command) !== undefined;
    const spider = summaries.get(name) ?? { schedule, invalid: isRunnable ? null : name, unsupported: null };
    const dueAt = nextDueAt(spider, standing);
    if (dueAt === null) return notDue(spider.schedule === null ? 'it has no schedule' : 'its schedule has ended');
    if (dueAt > now) {
      const failures = standing?.failuresInRow ?? 0;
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
