import { Cron } from 'croner';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nextSlot } from '../../src/spiders/cron-slots.js';

const CLOCK_CHANGES = [
  '2026-03-08T07:00Z',
  '2026-03-29T01:00Z',
  '2026-04-04T15:00Z',
  '2026-10-25T01:00Z',
  '2026-11-01T06:00Z',
];

test('remembered slots and fixed offsets agree with croner, around clock changes too', () => {
  const cron = fc.constantFrom('30 1 * * *', '30 2 * * *', '*/20 * * * *', '0 3 * * 0', '0 0 1 1 *', '@daily');
  const timezone = fc.constantFrom('America/New_York', 'Europe/Paris', 'Australia/Lord_Howe', 'Asia/Kathmandu', 'UTC');
  const minutes = fc.oneof(fc.integer({ min: -200, max: 200 }), fc.integer({ min: -3000, max: 3000 }));
  const property = fc.property(
    cron,
    timezone,
    fc.constantFrom(...CLOCK_CHANGES),
    minutes,
    (cron, timezone, change, shift) => {
      const after = Date.parse(change) + shift * 60_000;
      const slot = nextSlot({ cron, timezone }, after);
      expect(slot).toBeGreaterThan(after);
      expect(slot).toBe(new Cron(cron, { timezone }).nextRun(new Date(after)).getTime());
    },
  );
  fc.assert(property, { seed: 5, numRuns: 300 });
});
