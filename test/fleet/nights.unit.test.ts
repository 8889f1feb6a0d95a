import { expect, test } from 'vitest';
import { simulateNight } from './simulation/night.js';
import { randomNight } from './simulation/random-night.js';

test('sixteen random nights of 200 spiders keep the invariants, and meet every kind of result', async () => {
  const seen = new Set();
  for (let seed = 1; seed <= 16; seed += 1) {
    const night = await simulateNight(randomNight(seed, 200)).catch((cause) => {
      throw new Error(`seed ${seed}: ${cause.message}`, { cause });
    });
    for (const word of [night.status, ...Object.values(night.reasons)]) seen.add(word);
    if (night.notices.some((notice) => notice.includes('to run it later'))) seen.add('evicted');
  }
  const kinds =
    'finished halted interrupted ok exit timeout stalled memory cancelled signal already-done evicted outage';
  expect([...seen]).toEqual(expect.arrayContaining(kinds.split(' ')));
});

test('the same seed gives the same night, and another seed another', async () => {
  const [first, again, other] = await Promise.all([7, 7, 8].map((seed) => simulateNight(randomNight(seed, 100))));
  expect(again.timeline).toEqual(first.timeline);
  expect(other.starts).not.toEqual(first.starts);
});
