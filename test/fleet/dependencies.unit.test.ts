import { expect, test } from 'vitest';
import { circlesIn } from '../../src/fleet/policy/dependencies.js';
import { simulateNight } from './simulation/night.js';

const takes = (seconds, ...after) => ({ lastSeconds: seconds, does: [{ seconds }], after });
const fails = { does: [{ exitCode: 1 }] };

test('the critical path starts first, and a waiting spider holds no slot', async () => {
  const spiders = {
    long: takes(50),
    other: takes(40),
    last: takes(45, 'middle'),
    middle: takes(10, 'first'),
    first: takes(5),
  };
  const night = await simulateNight({ spiders, slots: 2 });
  expect(night.starts).toEqual(['first@0', 'long@0', 'middle@5', 'last@15', 'other@50']);
  expect(night.projection.seconds).toBe(night.seconds);
});

test('a failure skips all that comes after it, which counts for neither the halt rule nor the exit status', async () => {
  const spiders = { a: fails, b: takes(1, 'a'), c: takes(1, 'b'), d: takes(1), e: takes(1, 'd', 'not-in-this-run') };
  const night = await simulateNight({ spiders });
  expect(night.reasons).toEqual({ a: 'exit', b: 'upstream', c: 'upstream', d: 'ok', e: 'ok' });
  expect(night.results.find(({ spider }) => spider === 'b').detail).toBe('it comes after a, which failed (exit)');
  expect(night.exitStatus).toBe(1);
});

test('a spider waits through the retries of its upstream', async () => {
  const spiders = { a: { does: [{ exitCode: 1 }, {}] }, b: takes(1, 'a') };
  expect((await simulateNight({ spiders, slots: 2, settings: { retries: 2 } })).starts).toEqual([
    'a@0',
    'a@11',
    'b@12',
  ]);
});

test.each([
  ['ok', 'ok'],
  ['failed', 'upstream'],
])('a spider waits for an upstream of another run, which ends as %s', async (state, reason) => {
  const later = (seconds) => (seconds < 100 ? 'live' : state);
  const spiders = { shared: { claim: 'already-running' }, b: takes(1, 'theirs'), c: takes(1, 'shared') };
  const night = await simulateNight({ spiders, elsewhere: { theirs: later, shared: later }, watchMs: 1000 });
  expect(night.reasons).toMatchObject({ b: reason, c: reason });
  expect(night.seconds).toBeGreaterThan(100);
});

test('what comes after a spider that the deadline left out is left out too', async () => {
  const night = await simulateNight({ spiders: { a: takes(5000), b: takes(1, 'a') }, until: 100 });
  expect(night.results).toMatchObject([
    { reason: 'deadline' },
    { spider: 'b', outcome: 'not-started', reason: 'deadline' },
  ]);
});

test('the upstream of a spider that was left out goes first with it', async () => {
  const spiders = { a: takes(1), b: { ...takes(1, 'a'), timesLeftOut: 1 }, c: takes(50) };
  expect((await simulateNight({ spiders })).starts).toEqual(['a@0', 'b@1', 'c@2']);
});

test('circles are found, without the spiders that only come after one', () => {
  const graph = { x: ['a'], a: ['b'], b: ['c', 'free'], c: ['a'], free: [], self: ['self'] };
  expect(circlesIn(Object.entries(graph).map(([spider, after]) => ({ spider, after })))).toEqual([
    ['a', 'b', 'c'],
    ['self'],
  ]);
});
