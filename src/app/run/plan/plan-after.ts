import type { FleetJob } from '../../../fleet/launcher.js';
import { blockedBy, circlesIn, describeCircle } from '../../../fleet/policy/dependencies.js';
import { skippedAfter } from '../../../fleet/policy/upstreams.js';
import type { SettledJob } from '../../../fleet/supervisor-plan.js';
import { resultWithoutAttempt } from '../../../model/jobs.js';
import { nearestName } from '../../../text/names.js';
import type { Summaries } from './selection.js';

/** By spider: what is wrong with its `after`. `members` may be names of a command, with no definition. */
export function faultsOfAfter(project: string, summaries: Summaries, members: readonly string[]): Map<string, string> {
  const waiting = [...summaries.values()].filter(({ after }) => after.length > 0);
  const known = new Set(waiting.length > 0 ? [...summaries.keys(), ...members] : []);
  const faults = new Map<string, string>();
  for (const { name, after } of waiting) {
    const unknown = after.find((other) => !known.has(other));
    if (unknown === undefined) continue;
    const nearest = nearestName(unknown, [...known]);
    const remedy = nearest ? `did you mean ${nearest}?` : `see crawlctl list ${project}`;
    faults.set(name, `after: project ${project} has no spider ${unknown}; ${remedy}`);
  }
  for (const circle of circlesIn(waiting.map(({ name, after }) => ({ spider: name, after })))) {
    const fault = `${describeCircle(circle)}; take one of them out of "after"`;
    for (const name of circle) faults.set(name, fault);
  }
  return faults;
}

/** A failure holds back what comes after it, also when a resume or a schedule does not run it again. */
export function afterFailures(
  jobs: readonly FleetJob[],
  failures: readonly SettledJob[],
  unfinished: readonly SettledJob[] = [],
): { jobs: FleetJob[]; blocked: SettledJob[] } {
  const failed = new Set(failures.map(({ job }) => job.spider));
  const upstreamOf = blockedBy(new Set([...failed, ...unfinished.map(({ job }) => job.spider)]), jobs);
  const blocked = jobs.flatMap((job) => {
    const name = upstreamOf.get(job.spider);
    if (name === undefined) return [];
    return {
      job,
      result: resultWithoutAttempt(
        job.spider,
        skippedAfter(name, failed.has(name) ? 'failed earlier' : 'did not succeed'),
      ),
    };
  });
  return { jobs: jobs.filter(({ spider }) => !upstreamOf.has(spider)), blocked };
}
