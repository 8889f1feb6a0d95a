import fc from 'fast-check';
import { expect, test } from 'vitest';
import { admit } from '../../../src/fleet/policy/admission.js';
import { DEFAULT_BUDGET, sizeFleet } from '../../../src/fleet/policy/budget.js';
import { estimateSecondsLeft } from '../../../src/fleet/policy/eta.js';
import { describeHaltRule, parseHaltRule } from '../../../src/fleet/policy/halt.js';
import { retryDelayAfter } from '../../../src/fleet/policy/retry.js';
import { parseSettings } from '../../../src/fleet/policy/run-settings.js';
import { Scoreboard } from '../../../src/fleet/policy/scoreboard.js';
import { flagOf } from '../../../src/model/run-options.js';

const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 1, numRuns: 300 });
const upTo = (max, min = 0) => fc.integer({ min, max });
const size = (cores, availableMb, choice = { kind: 'formula' }) =>
  sizeFleet({ regular: 35, cloudflare: 12 }, { cores, availableMb }, DEFAULT_BUDGET, choice);
const ruleText = fc
  .tuple(fc.constantFrom('soon', 'now'), fc.constantFrom('fail', 'success', 'done'), upTo(100, 1), fc.boolean())
  .map(([when, what, limit, percent]) => `${when},${what}=${limit}${percent ? '%' : ''}`);

test('the default size is the documented formula', () => {
  holds(upTo(500, 1), upTo(500), upTo(64, 1), upTo(20_000), (regular, cloudflare, cores, availableMb) => {
    const each = Math.floor((regular * 200 + cloudflare * 500) / (regular + cloudflare));
    const jobs = Math.max(2, Math.min(Math.floor((availableMb - 2048) / each), Math.floor((cores * 80) / 100), 20));
    const sizing = sizeFleet({ regular, cloudflare }, { cores, availableMb }, DEFAULT_BUDGET, { kind: 'formula' });
    expect(sizing).toMatchObject({ jobs, memoryPerSpiderMb: each });
  });
});

test.each([
  [10, 16_384, 8, 'cpu'],
  [16, 4096, 7, 'memory'],
  [2, 16_384, 2, 'minimum'],
  [64, 65_536, 20, 'maximum'],
])('%i cores and %i MB give %i jobs, limited by %s', (cores, megabytes, jobs, limitedBy) => {
  expect(size(cores, megabytes)).toMatchObject({ jobs, limitedBy });
});

test.each(Object.entries({ 30: 30, 0: 47, '200%': 20, '25%': 3, '+2': 12, '-1': 9, '-99': 1, auto: 47 }))(
  '-j %s is %i jobs on ten cores',
  (typed, jobs) => {
    const choice = parseSettings({ jobs: typed }, flagOf).jobs;
    expect(size(10, 16_384, choice)).toMatchObject({ jobs, limitedBy: 'option' });
  },
);

test('sizes and durations are read as people write them', () => {
  const typed = { memory: '8G', maxMemory: '700 mb', timeout: '1h30m', grace: '1.5', delay: 90 };
  expect(parseSettings(typed, flagOf)).toEqual({ memory: 8192, maxMemory: 700, timeout: 5400, grace: 1.5, delay: 90 });
});

test.each([
  ['jobs', '1.5'],
  ['cores', '0'],
  ['memory', '512'],
  ['timeout', '-1'],
  ['timeout', '1,5h'],
  ['maxMemory', 'lots'],
  ['halt', 'soon,fail=0'],
  ['halt', 'soon,fail=101%'],
  ['halt', 'later,fail=1'],
  ['termseq', 'TREM,200'],
])('%s of %j is refused by name, and never becomes no limit', (key, typed) => {
  expect(() => parseSettings({ [key]: typed }, flagOf)).toThrow(`${flagOf(key)}: "${typed}"`);
});

test('a halt rule reads back as it was typed', () => {
  holds(ruleText, (text) => void expect(describeHaltRule(parseHaltRule(text.toUpperCase(), ''))).toBe(text));
});

test('skipped and invalid spiders never move the point at which a run halts', () => {
  const result = (code) => ({ outcome: code ? 'failed' : 'ok', reason: code ? 'exit' : null, exitCode: code });
  const bystander = fc.constantFrom(
    { outcome: 'skipped', reason: 'not-due' },
    { outcome: 'failed', reason: 'invalid' },
  );
  holds(ruleText, fc.array(upTo(2), { minLength: 1 }), fc.array(bystander), (text, codes, bystanders) => {
    const haltsAt = (before) => {
      const board = new Scoreboard(parseHaltRule(text, ''), before.length + codes.length);
      for (const other of before) board.add(other);
      return codes.findIndex((code) => board.add(result(code)));
    };
    expect(haltsAt(bystanders)).toBe(haltsAt([]));
  });
});

test('a held crawl is done but not failed, and the status stops at 101', () => {
  const held = { outcome: 'failed', reason: 'held', exitCode: 1 };
  expect(new Scoreboard(parseHaltRule('now,fail=1', ''), 2).add(held)).toBeNull();
  expect(new Scoreboard(parseHaltRule('now,done=1', ''), 2).add(held)).not.toBeNull();
  const board = new Scoreboard(null, 300);
  for (let job = 0; job < 256; job += 1) board.add({ outcome: 'failed', reason: 'exit', exitCode: 1 });
  expect(board.exitStatus).toBe(101);
});

test('retries back off, and what cannot succeed is not retried', () => {
  const delay = (reason, attempts) =>
    retryDelayAfter({ outcome: 'failed', reason, attempts, exitCode: 1 }, { attempts: 4, firstDelaySeconds: 10 });
  expect([1, 2, 3, 4].map((attempts) => delay('unreachable', attempts))).toEqual([10, 20, 40, null]);
  expect(['invalid', 'blocked', 'empty', 'held', 'output'].map((reason) => delay(reason, 1))).toEqual(
    Array(5).fill(null),
  );
});

test('one job always runs, and no other starts without a slot and the memory for it', () => {
  const occupancy = fc.record({
    running: upTo(9),
    others: upTo(9),
    unmeasured: upTo(3),
    growthMb: upTo(500),
    imminentMb: upTo(500),
  });
  const mode = fc.constantFrom('formula', 'fixed', 'auto');
  holds(occupancy, mode, upTo(4000), upTo(8, 1), (now, mode, availableMb, slots) => {
    const capacity = { mode, slots, formulaSlots: 2, cores: 4, budget: DEFAULT_BUDGET };
    const answer = admit({ expectedMb: 200 }, now, capacity, { totalMb: 4000, availableMb, idleCores: 4 });
    const taken = now.running + (mode === 'formula' ? now.others : 0);
    if (now.running === 0) expect(answer).toBe('start');
    else if (taken >= slots || availableMb - now.imminentMb < 200) expect(answer).not.toBe('start');
  });
});

test('the ETA spreads the work over the slots, but is never shorter than the longest job', () => {
  const work = (...seconds) => seconds.map((lastSeconds) => ({ lastSeconds, elapsedSeconds: 0 }));
  expect(estimateSecondsLeft(work(10, 10, 10, null), null, 2)).toBe(20);
  expect(estimateSecondsLeft(work(100, 10), null, 2)).toBe(100);
  expect(estimateSecondsLeft(work(null), null, 2)).toBeNull();
});

test('the ETA grows with the time by which a job outlasts its history', () => {
  const left = (elapsedSeconds) => estimateSecondsLeft([{ lastSeconds: 60, elapsedSeconds }], null, 1);
  expect([30, 60, 90, 600].map(left)).toEqual([30, 6, 30, 540]);
});
