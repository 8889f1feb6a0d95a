import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { assignmentIn, clusterLoad, lockTiming, slotsOnOffer } from '../../src/cluster/policy.js';
import { Patience } from '../../src/cluster/submitter/patience.js';
import { succession } from '../../src/cluster/submitter/succession.js';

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
    ['drop', 'after an upgrade', { queue: 'crawl@0' }, active, {}],
    ['yield', "another workspace's, running", { workspace: 'there' }, active, {}],
    ['ignore', "another workspace's, ended", { workspace: 'there' }, ended('ok'), {}],
    ['ignore', 'by a trial', {}, ended('ok'), { trial: true }],
  ])('%s: %s', (fate, _when, earlier, standing, own) => {
    const successor = { label, trial: false, fresh: false, inherits, ...own };
    expect(succession({ ...label, ...earlier }, standing, successor)).toBe(fate);
  });
});

describe('patience', () => {
  function patient(kinds = ['crawl']) {
    const [notices, endings] = [[], []];
    const patience = new Patience({
      ...{ version: '1', label: 'db/x', waitSeconds: 60, kinds: new Set(kinds) },
      notice: (line) => notices.push(line),
      giveUp: (line) => endings.push(line),
    });
    return { patience, notices, endings };
  }

  test('without workers it says so once, and gives up after a whole minute of that', () => {
    const { patience, notices, endings } = patient();
    patience.saw([], 0);
    patience.saw([worker()], 50_000);
    for (const now of [51_000, 110_999]) patience.saw([], now);
    expect([notices.length, endings]).toEqual([2, []]);
    patience.saw([], 111_000);
    expect(endings).toEqual([expect.stringMatching(/^gave up after 1m: no worker is connected/)]);
  });

  test('an outage is not counted against the workers, and is waited out for a quarter of an hour', () => {
    const { patience, endings } = patient();
    patience.saw([], 0);
    patience.unreachable('refused', 1000);
    for (const now of [600_000, 610_000]) patience.saw([], now);
    for (const now of [700_000, 1_599_999]) patience.unreachable('refused', now);
    expect(endings).toEqual([]);
    patience.unreachable('refused', 1_600_000);
    expect(endings).toEqual([expect.stringContaining('out of reach for 15m: refused')]);
  });

  test('a kind that no worker takes is stranded alone, until such a worker joins', () => {
    const { patience, endings } = patient(['crawl', 'command']);
    for (const now of [0, 60_000]) patience.saw([worker()], now);
    expect([patience.strandedBy('crawl'), endings]).toEqual([null, []]);
    expect(patience.strandedBy('command')).toContain('--allow-exec');
    patience.saw([worker({ runsCommands: true })], 61_000);
    expect(patience.strandedBy('command')).toBeNull();
  });
});
