import fc from 'fast-check';
import { expect, test } from 'vitest';
import { classify } from '../../../src/app/report/classify.js';
import { nextDueAt } from '../../../src/fleet/policy/due.js';
import { nextHealth } from '../../../src/model/spider-health.js';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const START = Date.parse('2026-01-05T02:00Z');
const spider = (schedule, more = {}) => ({
  name: 's',
  active: true,
  schedule,
  invalid: null,
  unsupported: null,
  ...more,
});
const after = (before, endedAt, reason = null, seconds = 5) =>
  nextHealth(before, `run${endedAt}`, { outcome: reason ? 'failed' : 'ok', reason, seconds, warnings: [] }, endedAt);

/** The times at which a ticking scheduler starts a spider. */
function starts(schedule, { from = START, hours, tick = HOUR, seconds = 5, reason = null, standing = undefined }) {
  const times = [];
  for (let now = from; now < from + hours * HOUR; now += tick) {
    if (nextDueAt(spider(schedule), standing) > now || standing?.lastEndedAt > now) continue;
    times.push(now);
    standing = after(standing, now + 700 + seconds * 1000, reason, seconds);
  }
  return times;
}
const hoursOf = (times) => times.map((time) => (time - START) / HOUR);

test('a spider that never ran is due, and one without a schedule never is', () => {
  expect(['every 1 day', '0 2 * * *', null].map((schedule) => nextDueAt(spider(schedule), undefined))).toEqual([
    0,
    0,
    null,
  ]);
});

test.each([HOUR, MINUTE])('"every 1 day" keeps its time of day on a tick of %i ms', (tick) => {
  expect(hoursOf(starts('every 1 day', { hours: 100, tick, seconds: 600 }))).toEqual([0, 24, 48, 72, 96]);
});

test('an interval counts from the finish, and is never more than 1% early', () => {
  const property = fc.property(fc.integer({ min: 1, max: 1e6 }), fc.nat(1e5), (every, seconds) => {
    const waited = nextDueAt(spider(`every ${every}s`), after(undefined, START, null, seconds)) - START;
    expect(waited).toBeGreaterThanOrEqual(every * 990);
    expect(waited).toBeLessThanOrEqual(every * 1000);
  });
  fc.assert(property, { seed: 5 });
});

test.each([
  ['every 1 day', 'exit', [0, 2, 5, 10, 19, 36, 61, 86]],
  ['every 1 day', 'held', [0, 24, 48, 72]],
  [{ cron: '0 * * * *', timezone: 'UTC' }, 'exit', [0, 2, 5, 10, 19, 32, 45, 58, 71, 84]],
  [{ cron: '0 2 * * *', timezone: 'UTC' }, 'exit', [0, 24, 48, 72]],
])('%j, failing as %s, starts at hours %j', (schedule, reason, hours) => {
  expect(hoursOf(starts(schedule, { hours: 90, reason }))).toEqual(hours);
});

test('a faulty definition backs off, and runs as soon as it is mended', () => {
  const standing = after(undefined, START, 'invalid');
  expect(nextDueAt(spider(null, { invalid: 'a fault' }), standing)).toBe(START + HOUR);
  expect(['every 1 day', '0 2 * * *'].map((schedule) => nextDueAt(spider(schedule), standing))).toEqual([0, 0]);
});

test('a week of missed slots fires once', () => {
  const standing = after(undefined, START - 170 * HOUR);
  expect(hoursOf(starts({ cron: '0 12 * * *', timezone: 'UTC' }, { hours: 30, standing }))).toEqual([0, 10]);
});

test('an edited schedule neither repeats the slot that fired nor keeps the old ones', () => {
  const standing = after(undefined, START + 5000);
  const edited = { cron: '0 2,20 * * 1', timezone: 'UTC' };
  expect(hoursOf(starts(edited, { from: START + MINUTE, tick: MINUTE, hours: 48, standing }))).toEqual([18]);
});

test.each([
  ['America/New_York', '30 1 * * *', '2026-10-31T00:00Z', ['10-31T05:30', '11-01T05:30', '11-02T06:30']],
  ['America/New_York', '30 2 * * *', '2026-03-07T00:00Z', ['03-07T07:30', '03-08T07:00', '03-09T06:30']],
  ['Europe/Paris', '30 2 * * *', '2026-10-24T00:00Z', ['10-24T00:30', '10-25T00:30', '10-26T01:30']],
  ['Europe/Paris', '30 2 * * *', '2026-03-28T00:00Z', ['03-28T01:30', '03-29T01:00', '03-30T00:30']],
])('in %s, "%s" fires once a day across the clock change after %s', (timezone, cron, day, expected) => {
  const from = Date.parse(day);
  const times = starts({ cron, timezone }, { from, hours: 60, tick: 5 * MINUTE, standing: after(undefined, from) });
  expect(times.map((time) => new Date(time).toISOString().slice(5, 16))).toEqual(expected);
});

test.each([
  ['every 7 days', 100, {}, 'healthy'],
  ['every 7 days', 100, { leftByRun: 'x' }, 'healthy'],
  ['every 1 day', 25, {}, 'healthy'],
  ['every 1 day', 25, { leftByRun: 'x' }, 'notRun'],
  ['every 1 day', 27, {}, 'overdue'],
  ['every 1 day', 27, { lastSeconds: 7200 }, 'healthy'],
  ['every 1 day', 27, { isUnderWay: true }, 'healthy'],
  [{ cron: '*/10 * * * *', timezone: 'UTC' }, 1, {}, 'overdue'],
  [null, 100, {}, 'notRun'],
])(
  'the report on %j, %i hours after a success, with %j, is %s',
  (schedule, hours, { isUnderWay, ...more }, section) => {
    const standing = { spider: 's', ...after(undefined, START), ...more };
    const clock = { now: START + hours * HOUR, expectedWithinMs: 36 * HOUR };
    const situation = { spider: 's', summary: spider(schedule), health: standing, isUnderWay };
    expect(classify(situation, clock).section ?? 'healthy').toBe(section);
  },
);
