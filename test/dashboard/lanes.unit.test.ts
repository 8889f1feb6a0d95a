import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lanesOf } from '../../src/dashboard/pages/run/lanes.js';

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
