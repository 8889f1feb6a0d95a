export interface Orderable {
  readonly name: string;
  readonly priority: number;
  readonly lastSeconds: number | null;
  readonly failedLastTime: boolean;
}

/** By code point, so that the order is the same in every locale. */
export function alphabetically(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/**
 * Last night's failures go last, so that a halt does not starve healthy spiders. Otherwise by priority, and then
 * longest first, so that the run does not end on one straggler. One that never ran may be long.
 */
export function inStartOrder<Spider extends Orderable>(spiders: readonly Spider[]): Spider[] {
  const seconds = (spider: Spider): number => spider.lastSeconds ?? Number.MAX_SAFE_INTEGER;
  return spiders.toSorted(
    (a, b) =>
      Number(a.failedLastTime) - Number(b.failedLastTime) ||
      b.priority - a.priority ||
      seconds(b) - seconds(a) ||
      alphabetically(a.name, b.name),
  );
}
