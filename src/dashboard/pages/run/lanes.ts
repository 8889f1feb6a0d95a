import { afterBusyMs, type IdleTime } from '../../../model/idle-times.js';
import { isDegraded } from '../../../model/jobs.js';
import type { RunDetail } from '../../../model/run-views.js';

/** One attempt of one job, in milliseconds since the epoch. */
export interface Span {
  readonly spider: string;
  readonly state: string;
  /** From 1. Null if its own part of the log is not known. */
  readonly attempt: number | null;
  readonly start: number;
  readonly end: number;
}

/** A job's recorded length may reach a moment past the start of the one that took its slot. */
const HANDOVER_MS = 50;

export function idleTimesOf({ idle }: Pick<RunDetail, 'idle'>): IdleTime[] {
  return idle.map(({ since, until }) => ({
    since: Date.parse(since),
    until: until === null ? null : Date.parse(until),
  }));
}

export function spansOf(run: Pick<RunDetail, 'jobs' | 'startedAt' | 'seconds' | 'idle'>): Span[] {
  const { jobs, startedAt, seconds } = run;
  // By the server's clock, which the browser's may not match.
  const now = afterBusyMs(Date.parse(startedAt), seconds * 1000, idleTimesOf(run));
  return jobs.flatMap((job) => {
    const spans = job.history.flatMap(({ startedAt, seconds, outcome, hasOwnLog }, index): Span[] => {
      if (startedAt === null || outcome === null) return [];
      const start = Date.parse(startedAt);
      const state = outcome === 'ok' && isDegraded(job) ? 'degraded' : outcome;
      return [
        { spider: job.spider, state, attempt: hasOwnLog ? index + 1 : null, start, end: start + (seconds ?? 0) * 1000 },
      ];
    });
    if ((job.state !== 'running' && job.state !== 'paused') || job.startedAt === null) return spans;
    const start = Date.parse(job.startedAt);
    return [
      ...spans,
      { spider: job.spider, state: job.state, attempt: job.history.length + 1, start, end: Math.max(start, now) },
    ];
  });
}

/** Slots are not numbered in the record, so each attempt takes the first that is free. */
export function lanesOf(spans: readonly Span[]): Span[][] {
  const lanes: Span[][] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const free = lanes.find((lane) => (lane.at(-1)?.end ?? 0) <= span.start + HANDOVER_MS);
    if (free) free.push(span);
    else lanes.push([span]);
  }
  return lanes;
}
