import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { simulateNight } from './simulation/night.js';

const GNU_CASES = JSON.parse(
  readFileSync(new URL('../fixtures/gnu-parallel/halt-cases.json', import.meta.url), 'utf8'),
);
const takes = (seconds, more = {}) => ({ does: [{ seconds, ...more }] });
const bad = takes(1, { exitCode: 3 });
const night = (spiders, settings = {}, more = {}) => simulateNight({ spiders, settings, watchMs: 1000, ...more });

describe('halting', () => {
  test.each(GNU_CASES)('is as in GNU parallel with $args over exits $exits', async ({ args, exits, ran, status }) => {
    const given = (flag) => (args.includes(flag) ? args[args.indexOf(flag) + 1] : undefined);
    const spiders = Object.fromEntries(exits.map((exitCode, index) => [index + 1, takes(1, { exitCode })]));
    const settings = { halt: given('--halt'), retries: Number(given('--retries') ?? 1), retryDelay: 0 };
    const { starts, exitStatus } = await night(spiders, settings);
    expect({ ran: starts.map((start) => Number.parseInt(start, 10)), status: exitStatus }).toEqual({ ran, status });
  });

  test.each([
    ['soon', 'ok'],
    ['now', 'halted'],
  ])('%s leaves a running job %s, and starts no other', async (when, slow) => {
    const ended = await night({ slow: takes(60), bad, c: {} }, { halt: `${when},fail=1` }, { slots: 2 });
    expect(ended).toMatchObject({ status: 'halted', exitStatus: 3, reasons: { slow, bad: 'exit', c: 'halted' } });
  });

  test('fail=1 exits 255 after a timeout', async () => {
    expect((await night({ a: takes(60) }, { timeout: 5, halt: 'now,fail=1' })).exitStatus).toBe(255);
  });

  test('done=2 without a failure exits 0', async () => {
    const ended = await night({ a: {}, b: {}, c: {} }, { halt: 'soon,done=2' });
    expect(ended).toMatchObject({ exitStatus: 0, reasons: { c: 'halted' } });
  });
});

describe('starting', () => {
  test('no more than --jobs run at once, and a freed slot is used', async () => {
    const { starts } = await night({ a: takes(90), b: takes(10), c: takes(20), d: {} }, {}, { slots: 2 });
    expect(starts).toEqual(['a@0', 'b@0', 'c@10', 'd@30']);
  });

  test('--per-host makes spiders of a busy host wait, and lets others pass', async () => {
    const on = (host) => ({ ...takes(10), hosts: [host] });
    const { starts } = await night({ a: on('x'), b: on('x'), c: on('y') }, { perHost: 1 }, { slots: 3 });
    expect(starts).toEqual(['a@0', 'c@0', 'b@10']);
  });

  test('--delay spaces the starts', async () => {
    expect((await night({ a: {}, b: {}, c: {} }, { delay: 15 }, { slots: 3 })).starts).toEqual(['a@0', 'b@15', 'c@30']);
  });

  test('the wait before a retry doubles, and takes no slot', async () => {
    const { starts } = await night({ bad, other: {} }, { retries: 4, retryDelay: 100 });
    expect(starts).toEqual(['bad@0', 'other@1', 'bad@101', 'bad@302', 'bad@703']);
  });

  test('launches that fail at once, again and again, still let a signal through', async () => {
    const spiders = { a: takes(1, { launchError: new Error('no such folder') }) };
    const ended = await night(spiders, { retries: 1000, retryDelay: 0 }, { operator: [{ at: 0, signal: 'SIGTERM' }] });
    expect([ended.exitStatus, ended.starts]).toEqual([143, ['a@0']]);
  });
});

describe('limits', () => {
  test('a pause counts toward neither the timeout nor the stall timeout', async () => {
    const operator = [
      { at: 10, action: 'pause' },
      { at: 500, action: 'unpause' },
    ];
    const spiders = { fits: takes(50), long: takes(70), stuck: takes(50, { stallsAfter: 5 }) };
    const { reasons } = await night(spiders, { timeout: 60, stallTimeout: 30 }, { slots: 3, operator });
    expect(reasons).toEqual({ fits: 'ok', long: 'timeout', stuck: 'stalled' });
  });

  test('a job that is cancelled while it stops for its timeout is not tried again', async () => {
    const operator = [{ at: 15, action: 'cancel', spider: 'a' }];
    const ended = await night({ a: takes(99, { stopSeconds: 20 }) }, { timeout: 10, retries: 3 }, { operator });
    expect([ended.starts, ended.reasons]).toEqual([['a@0'], { a: 'cancelled' }]);
  });

  test('under pressure the youngest job makes way, and runs later at no cost in attempts', async () => {
    const spiders = { old: takes(100, { memoryMb: 990 }), young: takes(100, { memoryMb: 990 }) };
    const { starts, results } = await night(spiders, {}, { slots: 2, machine: { memoryMb: 2000 } });
    expect(starts).toEqual(['old@0', 'young@0', 'young@100']);
    expect(results).toMatchObject(Array(2).fill({ outcome: 'ok', attempts: 1 }));
  });
});

describe('faults', () => {
  const throwing = () => {
    throw new Error('it broke');
  };

  test.each([
    ['throws', throwing],
    ['rejects', async () => throwing()],
  ])('a conclusion that %s fails its own job alone', async (_how, broken) => {
    const conclude = (job, { result }) => (job.spider === 'a' ? broken() : Promise.resolve(result));
    const { results } = await night({ a: {}, b: {} }, {}, { conclude });
    expect(results).toMatchObject([
      { outcome: 'failed', detail: expect.stringContaining('it broke') },
      { outcome: 'ok' },
    ]);
  });

  const refused = { launchError: Object.assign(new Error('spawn EAGAIN'), { code: 'EAGAIN' }) };

  test('a job that the kernel has no room for waits, at no cost in attempts', async () => {
    const spiders = { a: takes(30), b: { does: [refused, refused, {}] } };
    const { results, notices } = await night(spiders, {}, { slots: 2 });
    expect(results).toMatchObject(Array(2).fill({ outcome: 'ok', attempts: 1 }));
    expect(notices).toEqual([expect.stringContaining('ulimit -u')]);
  });

  test('with no job to wait for, it fails and names the limit', async () => {
    const { results } = await night({ a: { does: [refused] } });
    expect(results).toMatchObject([{ outcome: 'failed', detail: expect.stringContaining('ulimit -u') }]);
  });
});
