import type { ActivityPoint, StatusClass } from '../../../model/crawl-views.js';

function merged(points: readonly ActivityPoint[], at: string): ActivityPoint {
  const mean = (measure: (point: ActivityPoint) => number): number =>
    points.reduce((sum, point) => sum + measure(point), 0) / points.length;
  const rate = (name: StatusClass): number => mean(({ pagesPerMinute }) => pagesPerMinute[name]);
  const timedPages = ({ pagesPerMinute, meanMilliseconds }: ActivityPoint): number =>
    meanMilliseconds === null ? 0 : Object.values(pagesPerMinute).reduce((sum, count) => sum + count);
  const weight = mean(timedPages);
  return {
    at,
    pagesPerMinute: {
      '2xx': rate('2xx'),
      '3xx': rate('3xx'),
      '4xx': rate('4xx'),
      '5xx': rate('5xx'),
      unanswered: rate('unanswered'),
    },
    retriesPerMinute: mean(({ retriesPerMinute }) => retriesPerMinute),
    setSpeed: points.at(-1)?.setSpeed ?? null,
    meanMilliseconds: weight > 0 ? mean((point) => timedPages(point) * (point.meanMilliseconds ?? 0)) / weight : null,
    bytesPerSecond: mean(({ bytesPerSecond }) => bytesPerSecond),
  };
}

/** Averages neighbours down to `most` points, since steps of a page or two draw a comb rather than a rate. */
export function coarsen(timeline: readonly ActivityPoint[], most: number): ActivityPoint[] {
  const width = Math.ceil(timeline.length / most);
  return timeline.flatMap(({ at }, index) =>
    index % width === 0 ? merged(timeline.slice(index, index + width), at) : [],
  );
}
