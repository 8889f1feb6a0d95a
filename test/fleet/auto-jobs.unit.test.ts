import { expect, test } from 'vitest';
import { DEFAULT_BUDGET, likelyAutoJobs, sizeFleet } from '../../src/fleet/policy/budget.js';
import { simulateNight } from './simulation/night.js';

const COUNT = 300;
/** A start takes a core for a moment, and then the spider mostly waits. */
const polite = (startSeconds) => (seconds) => (seconds < startSeconds ? 1 : 0.002);

/** When each job started, in seconds, on two cores. */
async function startsOf(behaviour, { isBuiltin = true, memoryMb = 24_000, stopAt = 100 } = {}) {
  const spider = { isBuiltin, does: [{ seconds: 1000, ...behaviour }] };
  const { timeline } = await simulateNight({
    spiders: Object.fromEntries(Array.from({ length: COUNT }, (_, index) => [`s${index}`, spider])),
    ...{ auto: true, slots: COUNT, watchMs: 500, machine: { cores: 2, memoryMb } },
    operator: [{ at: stopAt, signal: 'SIGINT' }],
  });
  return timeline.filter(({ type }) => type === 'job-started').map(({ at }) => at / 1000);
}

test('300 waiting crawlers run side by side, though the budget of 200 MB each would allow 50', async () => {
  expect(await startsOf({ memoryMb: 20, cores: polite(0.2) }, { memoryMb: 12_000 })).toHaveLength(COUNT);
});

test('crawlers that prove large are counted as large', async () => {
  const starts = await startsOf({ memoryMb: 150, cores: polite(0.2) }, { memoryMb: 12_000, stopAt: 50 });
  expect(starts).toHaveLength(Math.floor((12_000 - DEFAULT_BUDGET.reserveMb) / DEFAULT_BUDGET.regularMb));
});

test('no more start once they have turned busy', async () => {
  const starts = await startsOf({ memoryMb: 20, cores: (seconds) => (seconds < 10 ? polite(0.2)(seconds) : 0.5) });
  expect(starts.length).toBeGreaterThan(50);
  expect(starts.at(-1)).toBeLessThan(11);
});

test('commands such as Scrapy start no faster than the CPU allows, and keep their budget of memory at first', async () => {
  const starts = await startsOf({ memoryMb: 60, cores: polite(1) }, { isBuiltin: false, memoryMb: 8000, stopAt: 55 });
  expect(starts.filter((at) => at < 3).length).toBeLessThanOrEqual(15);
  expect(starts).toHaveLength(Math.floor((8000 - 2000) / DEFAULT_BUDGET.regularMb));
});

test('the projection counts on no more jobs than their recorded peaks leave room for', () => {
  const mix = { regular: 1000, cloudflare: 0 };
  const sizing = sizeFleet(mix, { cores: 2, availableMb: 8000 }, DEFAULT_BUDGET, { kind: 'auto' });
  const likely = (mb) => likelyAutoJobs(sizing, Array(1000).fill(mb), 6000);
  expect([sizing.jobs, likely(1), likely(20), likely(300), likely(9000)]).toEqual([1000, 1000, 300, 20, 2]);
});
