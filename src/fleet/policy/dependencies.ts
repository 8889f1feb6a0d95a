// Spiders that wait for others, by their `after` keys. Names that are not among the given spiders are passed over.

const MOST_NAMES_OF_A_CIRCLE = 8;

export interface Dependent {
  readonly spider: string;
  readonly after: readonly string[];
}

/** By name: the spiders that wait for it. */
export function downstreamOf<Job extends Dependent>(jobs: readonly Job[]): Map<string, Job[]> {
  const downstream = new Map(jobs.map(({ spider }): [string, Job[]] => [spider, []]));
  for (const job of jobs) for (const name of job.after) downstream.get(name)?.push(job);
  return downstream;
}

/** Each comes after all that it waits for. Those in a circle, or behind one, are left out. */
export function upstreamFirst<Job extends Dependent>(jobs: readonly Job[]): Job[] {
  const downstream = downstreamOf(jobs);
  const waits = new Map(jobs.map((job) => [job, job.after.filter((name) => downstream.has(name)).length]));
  const sorted = jobs.filter((job) => waits.get(job) === 0);
  for (const { spider } of sorted) {
    for (const next of downstream.get(spider) ?? []) {
      const left = (waits.get(next) as number) - 1;
      waits.set(next, left);
      if (left === 0) sorted.push(next);
    }
  }
  return sorted;
}

/** Circles that share no spider. Without their members, none is left. */
export function circlesIn(jobs: readonly Dependent[]): string[][] {
  const circles: string[][] = [];
  for (let rest = jobs; ; ) {
    const free = new Set(upstreamFirst(rest));
    const stuck = new Map(rest.filter((job) => !free.has(job)).map((job) => [job.spider, job]));
    if (stuck.size === 0) return circles;
    // Each of these waits for another of them, so a walk comes back to a spider that it has passed.
    const passed = new Set<string>();
    let [name = ''] = stuck.keys();
    for (; !passed.has(name); name = stuck.get(name)?.after.find((other) => stuck.has(other)) as string)
      passed.add(name);
    const circle = [...passed].slice([...passed].indexOf(name));
    circles.push(circle);
    for (const member of circle) stuck.delete(member);
    rest = [...stuck.values()];
  }
}

export function describeCircle(circle: readonly string[]): string {
  const shown = circle.length > MOST_NAMES_OF_A_CIRCLE ? [...circle.slice(0, MOST_NAMES_OF_A_CIRCLE), '…'] : circle;
  return `after: a circle, in which ${[...shown, circle[0]].join(' waits for ')}`;
}

/** By spider that cannot run while these have failed: the one that it waits for in vain. */
export function blockedBy(failed: ReadonlySet<string>, jobs: readonly Dependent[]): Map<string, string> {
  const blocked = new Map<string, string>();
  for (const { spider, after } of failed.size > 0 ? upstreamFirst(jobs) : []) {
    const name = after.find((other) => failed.has(other) || blocked.has(other));
    if (name !== undefined) blocked.set(spider, name);
  }
  return blocked;
}
