import { HOUR_MS } from '../../model/units.js';
import { jobsCutOffSince } from '../../store/job-records.js';
import type { Store } from '../../store/store.js';

/** What was cancelled, interrupted or halted is still due, but someone or some rule wanted it stopped. */
const REST_AFTER_STOP_MS = HOUR_MS;
const REST_AFTER_CRASH_MS = 60_000;

/** The spiders that the scheduler leaves alone for now, each with the end of its rest. */
export function restingSpiders(
  store: Store,
  project: string,
  lastEndedAt: (spider: string) => number | null | undefined,
  now: number,
): Map<string, number> {
  const rests = new Map<string, number>();
  for (const { spider, reason, seenAt, startedAt } of jobsCutOffSince(store, project, now - REST_AFTER_STOP_MS)) {
    const until = seenAt + (reason === 'crashed' ? REST_AFTER_CRASH_MS : REST_AFTER_STOP_MS);
    if (until > (rests.get(spider) ?? now) && (lastEndedAt(spider) ?? 0) < startedAt) rests.set(spider, until);
  }
  return rests;
}
