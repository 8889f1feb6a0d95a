import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { assignmentIn, clusterLoad, lockTiming, slotsOnOffer } from '../../src/cluster/policy.js';
import { actionForLeftover } from '../../src/cluster/submitter/leftover-jobs.js';
import { WaitTimeouts } from '../../src/cluster/submitter/wait-timeouts.js';

const worker = (own = {}) => ({
  ...{ name: 'w', version: '1', slots: 4, browserSlots: 0, runsCommands: false, draining: false },
  ...{ load: { totalMb: 100, availableMb: 50, slots: 3 }, jobs: {}, ...own },
});

test('the child of a cut-off worker is gone before its lock runs out', () => {
  fc.assert(
    fc.property(fc.double({ min: 2, max: 3600, noNaN: true }), (seconds) => {
      const timing = lockTiming(seconds);
      expect(timing.doubtAfterMs + timing.killWithinMs).toBeLessThan(timing.lockMs);
      expect(timing.renewEveryMs * 3).toBeLessThan(timing.doubtAfterMs);
    }),
    { seed: 7 },
  );
});

test('a command cannot hide among the crawls, nor a path in a name', () => {
  const crawl = { project: 'p', spider: 's', cloudflare: false, work: { definition: {} } };
  const read = (own) => assignmentIn(JSON.stringify({ ...crawl, ...own }), 'crawl');
  expect(read({})).toEqual(crawl);
  const misfits = [{ work: { template: 'id' } }, { cloudflare: true }, { spider: '../s' }, { work: null }];
  expect([...misfits.map(read), assignmentIn('{', 'crawl')]).toEqual([null, null, null, null, null]);
});

test('a worker offers no more slots than it would fill soon, and other versions offer none', () => {
  const offer = (mode, running, hasRoom) =>
    slotsOnOffer({ mode, slots: 64, formulaSlots: 2, cores: 2 }, running, hasRoom);
  expect([offer('fixed', 3, true), offer('fixed', 3, false)]).toEqual([64, 3]);
  expect([offer('auto', 3, true), offer('auto', 3, false), offer('auto', 63, true)]).toEqual([7, 3, 64]);
  expect(clusterLoad([worker(), worker({ version: '2' }), worker()], '1')).toMatchObject({ slots: 6, totalMb: 200 });
});

describe('a job that an earlier run left', () => {
  const label = { queue: 'crawl@1', workspace: 'here', run: 'r', history: 'h', work: 'w' };
  const ended = (outcome) => ({ state: 'completed', completion: { end: { result: { outcome } } } });
  const active = { state: 'active' };
  const inherits = { ofAnyRun: false, failures: true };

  test.each([
    ['adopt', 'by its own run', {}, active, {}],
    ['adopt', 'failed, under --resume', {}, ended('failed'), {}],
    ['salvage', 'failed, under --resume-failed', {}, ended('failed'), { inherits: { failures: false } }],
    ['salvage', 'by a new run', { run: 'old' }, ended('ok'), {}],
    ['adopt', 'by a resume from a job log', { run: 'old' }, active, { inherits: { ofAnyRun: true } }],
    ['salvage', 'after an edit', { work: 'old' }, active, {}],
    ['salvage', 'without a result', {}, { state: 'failed' }, {}],
    ['drop', 'after the spider has published here', { history: 'old' }, ended('ok'), {}],
    ['salvage', 'unfinished, after an upgrade', { queue: 'crawl@0' }, active, {}],
    ['adopt', 'finished, after an upgrade', { queue: 'crawl@0' }, ended('ok'), {}],
    ['drop', 'after a downgrade', { queue: 'crawl@10' }, ended('ok'), {}],
    ['yield', "another workspace's, running", { workspace: 'there' }, active, {}],
    ['ignore', "another workspace's, ended", { workspace: 'there' }, ended('ok'), {}],
    ['ignore', 'by a trial', {}, ended('ok'), { trial: true }],
  ])('%s: %s', (action, _when, earlier, job, own) => {
    const newJob = { label, trial: false, fresh: false, inherits, ...own };
    expect(actionForLeftover({ ...label, ...earlier }, job, newJob)).toBe(action);
  });
});

describe('timeouts', () => {
  function waiting(kinds = ['crawl']) {
    const [notices, endings] = [[], []];
    const timeouts = new WaitTimeouts({
      ...{ version: '1', label: 'db/x', waitSeconds: 60, kinds: new Set(kinds) },
      notice: (line) => notices.push(line),
      giveUp: (line) => endings.push(line),
    });
    return { timeouts, notices, endings };
  }

  test('without workers it says so once, and gives up after a whole minute of that', () => {
    const { timeouts, notices, endings } = waiting();
    timeouts.saw([], 0);
    timeouts.saw([worker()], 50_000);
    for (const now of [51_000, 110_999]) timeouts.saw([], now);
    expect([notices.length, endings]).toEqual([2, []]);
    timeouts.saw([], 111_000);
    expect(endings).toEqual([expect.stringMatching(/^gave up after 1m: no worker is connected/)]);
  });

  test('an outage is not counted against the workers, and is waited out for a quarter of an hour', () => {
    const { timeouts, endings } = waiting();
    timeouts.saw([], 0);
    timeouts.unreachable('refused', 1000);
    for (const now of [600_000, 610_000]) timeouts.saw([], now);
    for (const now of [700_000, 1_599_999]) timeouts.unreachable('refused', now);
    expect(endings).toEqual([]);
    timeouts.unreachable('refused', 1_600_000);
    expect(endings).toEqual([expect.stringContaining('out of reach for 15m: refused')]);
  });

  test('a faulty worker is named once, and is given up on only when it has no jobs left', () => {
    const { timeouts, notices, endings } = waiting();
    for (const now of [0, 90_000]) timeouts.saw([worker({ fault: 'disk full', jobs: { 1: {} } })], now);
    expect([notices, endings]).toEqual([['Worker w takes no jobs for now: disk full.'], []]);
    for (const now of [100_000, 160_000]) timeouts.saw([worker({ fault: 'disk full' })], now);
    expect(endings).toEqual([expect.stringContaining('on w, disk full')]);
  });

  test('commands whose only worker is faulty are stranded by that fault, not by a missing flag', () => {
    const { timeouts, endings } = waiting(['crawl', 'command']);
    const workers = [worker(), worker({ name: 'x', runsCommands: true, fault: 'disk full' })];
    for (const now of [0, 60_000]) timeouts.saw(workers, now);
    expect([timeouts.strandedBy('command'), endings]).toEqual([expect.stringContaining('on x, disk full'), []]);
  });

  test('a kind that no worker takes is stranded alone, until such a worker joins', () => {
    const { timeouts, endings } = waiting(['crawl', 'command']);
    for (const now of [0, 60_000]) timeouts.saw([worker()], now);
    expect([timeouts.strandedBy('crawl'), endings]).toEqual([null, []]);
    expect(timeouts.strandedBy('command')).toContain('--allow-exec');
    timeouts.saw([worker({ runsCommands: true })], 61_000);
    expect(timeouts.strandedBy('command')).toBeNull();
  });
});
