import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatDuration, parseDuration } from '../../src/text/duration.js';

test.each([
  ['8h', 28_800],
  ['1h30m', 5400],
  ['90', 90],
  ['1.5', 1.5],
  ['0', 0],
  [' 2 Hours ', 7200],
  ['250ms', 0.25],
  ['7d', 604_800],
])('%s is %d seconds', (typed, seconds) => expect(parseDuration(typed, '--timeout')).toBe(seconds));

test.each(['', '1,5h', '8hh', '-1', '1h30', 'h', '1e3', '5 parsecs'])(
  '%j is refused, by the name of its flag',
  (typed) => {
    expect(() => parseDuration(typed, '--timeout')).toThrow(/^--timeout: .* is not a duration/);
  },
);

test('what is printed reads back within its rounding', () => {
  const readsBack = (seconds) => {
    expect(Math.abs(parseDuration(formatDuration(seconds), 'x') - seconds)).toBeLessThanOrEqual(seconds * 0.05 + 0.05);
  };
  fc.assert(fc.property(fc.double({ min: 0, max: 1e8, noNaN: true }), readsBack), { seed: 1 });
});
