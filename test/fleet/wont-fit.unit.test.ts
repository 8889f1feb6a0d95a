import { expect, test } from 'vitest';
import { wontFitFromHere } from '../../src/fleet/policy/projection.js';
import { simulateNight } from './simulation/night.js';

const job = (spider, lastSeconds, after = []) => ({ spider, lastSeconds, after, continues: false, timesLeftOut: 0 });
const room = { slots: 1, delaySeconds: 0, window: 100, elapsed: 40 };

test('a run under way names what will not fit, and gives its room to the next', () => {
  const running = [{ job: job('begun', 50), seconds: 40 }];
  const queued = [job('long', 80), job('short', 30), job('next', 5, ['long'])];
  expect(wontFitFromHere(running, queued, room)).toEqual(['long', 'next']);
  expect(wontFitFromHere(running, queued, { ...room, window: 200 })).toEqual([]);
  expect(wontFitFromHere([{ job: job('begun', 120), seconds: 40 }], [], room)).toEqual(['begun']);
  expect(wontFitFromHere([], [job('new', null)], room)).toEqual([]);
});

test('under -j auto, a run under way counts on as many jobs at once as its plan did', async () => {
  const spider = { lastSeconds: 600, does: [{ seconds: 600 }] };
  const { projection, heartbeats, reasons } = await simulateNight({
    spiders: { a: spider, b: spider, c: spider, d: spider },
    ...{ auto: true, slots: 4, atOnce: 2, until: 1000, machine: { memoryMb: 700 } },
  });
  expect(reasons).toEqual({ a: 'ok', b: 'ok', c: 'deadline', d: 'deadline' });
  expect(projection.wontFit.map(({ spider }) => spider)).toEqual(['c', 'd']);
  expect(heartbeats[0].wontFit).toEqual(['c', 'd']);
});
