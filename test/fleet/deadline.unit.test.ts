import { describe, expect, test } from 'vitest';
import { withDeadlineFixed } from '../../src/app/run/plan/plan-order.js';
import { secondsAfterCut } from '../../src/model/spider-health.js';
import { parseDeadline } from '../../src/text/deadline.js';
import { simulateNight } from './simulation/night.js';
import { heavyTailedSeconds, seededRandom } from './simulation/random-night.js';

const takes = (seconds, more = {}) => ({ lastSeconds: seconds, does: [{ seconds }], ...more });

describe('a deadline', () => {
  const now = new Date(2026, 2, 3, 22, 0).getTime();

  test.each([
    ['06:00', new Date(2026, 2, 4, 6, 0)],
    [' 6:00 ', new Date(2026, 2, 4, 6, 0)],
    ['23:30:15', new Date(2026, 2, 3, 23, 30, 15)],
    ['22:00', new Date(2026, 2, 4, 22, 0)],
    ['6AM', new Date(2026, 2, 4, 6, 0)],
    ['12:30 a.m.', new Date(2026, 2, 4, 0, 30)],
    ['11pm', new Date(2026, 2, 3, 23, 0)],
    ['2026-03-04 06:00', new Date(2026, 2, 4, 6, 0)],
    ['2026-03-04T06:00:00+02:00', new Date('2026-03-04T04:00:00Z')],
    ['5h30m', new Date(2026, 2, 4, 3, 30)],
    ['6m', new Date(2026, 2, 3, 22, 6)],
  ])('can be written as %s', (typed, moment) => {
    expect(parseDeadline(typed, '--until', now)).toBe(moment.getTime());
  });

  test.each([
    '',
    '6',
    '0600',
    '6.00',
    '24:30',
    '06:60',
    '13pm',
    'dawn',
    '2026-02-30T06:00',
    '2026-03-04',
    `${'9'.repeat(30)}d`,
  ])('cannot be written as "%s"', (typed) =>
    expect(() => parseDeadline(typed, '--until', now)).toThrow(/^--until: .* is not a time; write it like 06:00/),
  );

  test('is kept as a moment, which a resume inherits only while it lies ahead', () => {
    const stored = withDeadlineFixed({ until: '1h' }, { until: '1h' }, now);
    expect(withDeadlineFixed(stored, {}, now + 60_000)).toEqual({ until: new Date(now + 3_600_000).toISOString() });
    expect(withDeadlineFixed(stored, {}, now + 3_600_000)).toEqual({});
    expect(() => withDeadlineFixed(stored, stored, now + 3_600_000)).toThrow('has passed');
  });
});

test('what does not fit is left out, and that is no failure', async () => {
  const spiders = { a: takes(400), b: takes(300), c: takes(200), d: takes(600) };
  const night = await simulateNight({ spiders, until: 1000 });
  expect(night.reasons).toEqual({ a: 'ok', b: 'ok', c: 'ok', d: 'deadline' });
  expect(night).toMatchObject({ status: 'finished', exitStatus: 0, seconds: 900 });
  expect(night.projection).toMatchObject({ seconds: 1500, wontFit: [{ spider: 'd' }], slotsToFit: 2 });
});

test('a job that overruns is stopped in time, even if it ignores the request', async () => {
  const night = await simulateNight({
    spiders: { a: { does: [{ seconds: 5000, stopSeconds: 500 }] }, b: {} },
    until: 100,
  });
  expect(night.results).toMatchObject([
    { spider: 'b', outcome: 'not-started', reason: 'deadline' },
    { spider: 'a', outcome: 'interrupted', reason: 'deadline' },
  ]);
});

test('a failure that has no time for its retry stays a failure', async () => {
  const spiders = { a: { does: [{ seconds: 10, exitCode: 1 }] } };
  const night = await simulateNight({ spiders, until: 100, settings: { retries: 2, retryDelay: 600 } });
  expect(night).toMatchObject({ reasons: { a: 'exit' }, exitStatus: 1 });
});

test('a command that can never fit is named and tried every third night, and a crawl that can continue always starts', async () => {
  const night = (more) => simulateNight({ spiders: { a: takes(5000, more) }, until: 1000 });
  expect((await night({})).results[0]).toMatchObject({
    outcome: 'not-started',
    detail: expect.stringContaining('takes about 1h23m'),
  });
  expect((await night({ timesLeftOut: 2 })).starts).toEqual(['a@0']);
  expect((await night({ continues: true })).starts).toEqual(['a@0']);
});

/** Nights of one fleet, with what a workspace remembers from each to the next. */
function fleetOf(seed) {
  const random = seededRandom(seed);
  const usual = Array.from({ length: 400 }, () => heavyTailedSeconds(random));
  const varied = (seconds) => Math.round(seconds * (0.7 + 0.6 * random()));
  const memory = usual.map((seconds) => ({ lastSeconds: varied(seconds), timesLeftOut: 0 }));
  async function night(slots, until) {
    const seconds = usual.map(varied);
    const spiders = Object.fromEntries(
      memory.map((facts, at) => [`s${at}`, { ...facts, does: [{ seconds: seconds[at] }] }]),
    );
    const result = await simulateNight({
      spiders,
      slots,
      until,
      planned: true,
      watchMs: 600_000,
      settings: { stallTimeout: 0 },
    });
    for (const { spider, outcome, seconds: ran } of result.results) {
      const facts = memory[Number(spider.slice(1))];
      facts.lastSeconds = outcome === 'ok' ? ran : secondsAfterCut(facts.lastSeconds, ran);
      facts.timesLeftOut = outcome === 'ok' ? 0 : facts.timesLeftOut + 1;
    }
    return { ...result, bound: Math.max(...seconds, seconds.reduce((a, b) => a + b) / slots) };
  }
  return { usual, night };
}

const SEEDS = Array.from({ length: Number(process.env.NIGHT_SEEDS ?? 2) }, (_, seed) => seed);

test.each(SEEDS)('400 spiders of varying length end within 10%% of the lower bound (seed %i)', async (seed) => {
  const { night } = fleetOf(seed);
  for (const slots of [4, 12, 20]) {
    const { seconds, bound } = await night(slots);
    expect(seconds / bound).toBeLessThan(1.1);
  }
});

test.each(SEEDS)(
  'with room for seven tenths of the work, every spider that can fit finishes within three nights (seed %i)',
  async (seed) => {
    const { usual, night } = fleetOf(seed);
    const slots = seed % 2 ? 16 : 6;
    const until = (0.7 * usual.reduce((a, b) => a + b)) / slots;
    const nights = [];
    while (nights.length < 4) nights.push((await night(slots, until)).reasons);
    const canFit = usual.flatMap((seconds, at) => (seconds * 1.3 < until - 35 ? `s${at}` : []));
    expect(nights.every((reasons) => Object.values(reasons).includes('deadline'))).toBe(true);
    for (const three of [nights.slice(0, 3), nights.slice(1)]) {
      expect(canFit.filter((name) => three.every((reasons) => reasons[name] !== 'ok'))).toEqual([]);
    }
  },
);
