import { expect, test } from 'vitest';
import { hasRoomFor, slotsKeptForQueue } from '../../../src/fleet/policy/queue-share.js';

const next = { slots: 2, local: 1, askedAt: 100 };
const job = (run, startedAt = 50) => ({ run, startedAt });
const taken = (run, startedAt = 50, local = 1) => ({ run, startedAt, local });

test('a run from the queue takes up a slot before its first job, and only one with it', () => {
  expect(hasRoomFor(next, { jobs: [job('cron')], taken: [taken('a')] })).toBe(false);
  expect(hasRoomFor(next, { jobs: [job('a')], taken: [taken('a')] })).toBe(true);
});

test('a run that leaves no slot free lets the queue have one job beside it, unless the budget is one slot', () => {
  const jobs = [job('cron'), job('cron', 150)];
  expect(hasRoomFor(next, { jobs: [job('cron'), job('cron')], taken: [] })).toBe(false);
  expect(hasRoomFor(next, { jobs, taken: [] })).toBe(true);
  expect(hasRoomFor(next, { jobs, taken: [taken('a')] })).toBe(false);
  expect(hasRoomFor({ ...next, slots: 1 }, { jobs, taken: [] })).toBe(false);
});

test('runs on a cluster count against each other, and take nothing from this machine', () => {
  const remote = { ...next, local: 0 };
  const both = [taken('a', 50, 0), taken('b', 50, 0)];
  expect(hasRoomFor(remote, { jobs: [job('cron'), job('cron')], taken: both.slice(1) })).toBe(true);
  expect(hasRoomFor(remote, { jobs: [], taken: both })).toBe(false);
  expect(slotsKeptForQueue({ id: 'cron', startedAt: 60 }, { jobs: [], taken: both }, remote)).toBe(0);
});

test('a run leaves the queue one slot, and no second', () => {
  const own = { id: 'night', startedAt: 10 };
  expect(slotsKeptForQueue(own, { jobs: [], taken: [] }, undefined)).toBe(0);
  expect(slotsKeptForQueue(own, { jobs: [], taken: [taken('night', 10)] }, next)).toBe(1);
  expect(slotsKeptForQueue(own, { jobs: [], taken: [taken('a')] }, next)).toBe(1);
  expect(slotsKeptForQueue(own, { jobs: [job('a')], taken: [taken('a')] }, next)).toBe(0);
});
