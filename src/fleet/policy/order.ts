import { type Dependent, downstreamOf, upstreamFirst } from './dependencies.js';

/** A spider that never ran may be long. */
const UNKNOWN_SECONDS = 1e9;

export interface Orderable extends Dependent {
  readonly priority: number;
  readonly lastSeconds: number | null;
  readonly failedLastTime: boolean;
  /** How many runs in a row have ended without it. */
  readonly timesLeftOut: number;
}

export type Urgency = Pick<Orderable, 'priority' | 'failedLastTime' | 'timesLeftOut'>;

/** By code point, so that the order is the same in every locale. */
export function alphabetically(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** What was left out goes first, so that nothing starves. Failures go last, so that a halt spares healthy spiders. */
export function byUrgency(a: Urgency, b: Urgency): number {
  return (
    b.timesLeftOut - a.timesLeftOut || Number(a.failedLastTime) - Number(b.failedLastTime) || b.priority - a.priority
  );
}

/**
 * By urgency, and then longest first, so that the run does not end on one straggler. A spider is as urgent as those
 * that wait for it, and as long as the longest chain that it begins.
 */
export function inStartOrder<Spider extends Orderable>(spiders: readonly Spider[]): Spider[] {
  const downstream = downstreamOf(spiders);
  const ranks = new Map(
    spiders.map((one) => [one, { urgency: one as Urgency, seconds: one.lastSeconds ?? UNKNOWN_SECONDS }]),
  );
  const rankOf = (spider: Spider): { urgency: Urgency; seconds: number } =>
    ranks.get(spider) as ReturnType<typeof rankOf>;
  for (const spider of upstreamFirst(spiders).reverse()) {
    const rank = rankOf(spider);
    const later = (downstream.get(spider.spider) ?? []).map(rankOf);
    for (const { urgency } of later) if (byUrgency(urgency, rank.urgency) < 0) rank.urgency = urgency;
    rank.seconds += later.reduce((longest, { seconds }) => Math.max(longest, seconds), 0);
  }
  return spiders.toSorted(
    (a, b) =>
      byUrgency(rankOf(a).urgency, rankOf(b).urgency) ||
      rankOf(b).seconds - rankOf(a).seconds ||
      alphabetically(a.spider, b.spider),
  );
}
