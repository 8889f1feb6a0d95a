import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lanesOf } from '../../src/dashboard/pages/run/lanes.js';
import { afterBusyMs, busyMs, idleOnResume } from '../../src/model/idle-times.js';

test('the timeline has as many slots as jobs ever ran at once', () => {
  const span = fc
    .tuple(fc.nat(50), fc.integer({ min: 1, max: 20 }))
    .map(([at, length]) => ({ start: at * 1000, end: (at + length) * 1000 }));
  const property = fc.property(fc.array(span, { minLength: 1 }), (spans) => {
    const atOnce = spans.map(
      ({ start: moment }) => spans.filter(({ start, end }) => start <= moment && moment < end).length,
    );
    const lanes = lanesOf(spans);
    expect([lanes.length, lanes.flat().length]).toEqual([Math.max(...atOnce), spans.length]);
  });
  fc.assert(property, { seed: 1 });
});

test("a run's time leaves out what lies between an end and a resume, and the resume's wait in the queue", () => {
  const queued = idleOnResume([], 17, null);
  expect(busyMs(0, 500, queued)).toBe(17);
  const cancelledThere = idleOnResume(queued, 600, null);
  const idle = idleOnResume(idleOnResume(cancelledThere, null, 1000), 1003, 2000);
  expect(busyMs(0, 2010, idle)).toBe(30);
  expect([5, 18, 30].map((busy) => afterBusyMs(0, busy, idle))).toEqual([5, 1001, 2010]);
});
