import { expect, test } from 'vitest';
import { secondsToKeepFor } from '../../../src/fleet/policy/hook-time.js';

const NIGHT = 8 * 3600;

test.each([
  ['a minute, with nothing to go by', [], NIGHT, 60],
  ['a tenth of a short run', [], 100, 10],
  ['half as much again as the longest recent call', [100, 600, 30], NIGHT, 900],
  ['no more than a quarter of the night', [NIGHT], NIGHT, NIGHT / 4],
  ['nothing once the deadline has passed', [600], -5, 0],
])('a deadline keeps for a hook %s', (_, recent, secondsLeft, kept) => {
  expect(secondsToKeepFor(recent, secondsLeft)).toBe(kept);
});
