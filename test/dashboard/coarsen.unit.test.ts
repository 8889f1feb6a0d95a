import { expect, test } from 'vitest';
import { coarsen } from '../../src/dashboard/pages/activity/coarsen.js';

const point = (at: string, pages: number, meanMilliseconds: number | null) => ({
  at,
  pagesPerMinute: { '2xx': pages, '3xx': 0, '4xx': 0, '5xx': 0, unanswered: 0 },
  retriesPerMinute: pages / 4,
  setSpeed: 3,
  meanMilliseconds,
  bytesPerSecond: pages * 10,
});

test('rates are averaged over time, and response times over pages', () => {
  const timeline = [
    point('a', 180, 100),
    point('b', 60, 500),
    point('c', 0, null),
    point('d', 0, null),
    point('e', 60, 70),
  ];
  expect(coarsen(timeline, 3)).toEqual([point('a', 120, 200), point('c', 0, null), point('e', 60, 70)]);
  expect(coarsen(timeline, 5)).toEqual(timeline);
  expect(coarsen([point('a', 0, null), { ...point('b', 0, null), setSpeed: 9 }], 1)[0].setSpeed).toBe(9);
});
