/** From a run's end until a resume began, in milliseconds since 1970. It has no end while the resume is in the queue. */
export interface IdleTime {
  readonly since: number;
  readonly until: number | null;
}

/** The idle times of a run that is taken up again. `beginsAt` is null if it only enters the queue. */
export function idleOnResume(idle: readonly IdleTime[], endedAt: number | null, beginsAt: number | null): IdleTime[] {
  const last = idle.at(-1);
  if (last?.until === null) return [...idle.slice(0, -1), { since: last.since, until: beginsAt }];
  return endedAt === null ? [...idle] : [...idle, { since: endedAt, until: beginsAt }];
}

/** The milliseconds between two moments, less those that were idle. */
export function busyMs(from: number, to: number, idle: readonly IdleTime[]): number {
  const overlapOf = ({ since, until }: IdleTime): number =>
    Math.max(0, Math.min(until ?? to, to) - Math.max(since, from));
  return idle.reduce((left, time) => left - overlapOf(time), to - from);
}

/** The moment at which this much busy time has passed since `from`. `idle` is in order. */
export function afterBusyMs(from: number, milliseconds: number, idle: readonly IdleTime[]): number {
  let moment = from + milliseconds;
  for (const { since, until } of idle) {
    if (until !== null && until > from && since < moment) moment += until - Math.max(since, from);
  }
  return moment;
}
