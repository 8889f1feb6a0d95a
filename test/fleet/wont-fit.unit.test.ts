import { expect, test } from 'vitest';
import { wontFitFromHere } from '../../src/fleet/policy/projection.js';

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
