import fc from 'fast-check';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import '../../src/crawl/politeness/public-suffixes.js';
import { Scheduler } from '../../src/crawl/politeness/scheduler.js';
import { SharedLimits } from '../../src/crawl/politeness/shared-limits.js';
import { SiteFinder } from '../../src/crawl/politeness/site-finder.js';
import { scratch } from '../support/scratch.js';

beforeEach(() => void vi.useFakeTimers({ now: 0 }));
afterEach(() => void vi.useRealTimers());

const alone = { claim: () => [], update() {}, closeHost() {}, closedUntil: () => 0, forget() {} };
const pass = (ms) => vi.advanceTimersByTimeAsync(ms);

/** Every name is on one server, but for those that say otherwise. */
async function lookup(name) {
  if (name.startsWith('unknown')) throw new Error('no such name');
  const numbers = name.startsWith('far') ? [9] : name.startsWith('both') ? [2, 1] : name.startsWith('two') ? [2] : [1];
  return numbers.map((number) => ({ address: `192.0.2.${number}`, family: 4 }));
}

/** A spider that always has another page for each of its hosts, which answer as `host` says at that moment. */
function eagerSpider(settings, host = { latencyMs: 10, status: 200 }, shared = alone, names = ['host']) {
  const fail = (error) => expect.unreachable(error);
  const sites = new SiteFinder(lookup);
  const siteOf = (name) => sites.siteOf(name);
  const said = [];
  const say = (line) => said.push(line);
  const scheduler = new Scheduler({ settings, shared, siteOf, now: Date.now, capacity: () => 1000, say, fail });
  const starts = [];
  const asked = [];
  const load = { now: 0, peak: 0 };
  const crawl = async (name) => {
    for (;;) {
      const turn = await scheduler.turn(name, 'page');
      starts.push(Date.now());
      asked.push(name);
      load.peak = Math.max(load.peak, ++load.now);
      const answer = { ok: true, headers: {}, ...host };
      setTimeout(() => {
        load.now -= 1;
        turn.end(answer);
      }, host.latencyMs);
    }
  };
  for (const name of names) crawl(name);
  const inLast = (ms) => starts.filter((at) => at > Date.now() - ms).length;
  return { scheduler, starts, asked, load, inLast, said };
}

/** The list of public suffixes is imported on demand, which takes real time. */
async function sitesFound() {
  await vi.dynamicImportSettled();
  await pass(0);
}

function sharing(folder, name) {
  const shared = new SharedLimits(folder, name);
  const beat = setInterval(() => shared.heartbeat(Date.now()), 1000);
  onTestFinished(() => shared.close());
  return { shared, die: () => clearInterval(beat) };
}

test.each([
  [{}, 30],
  [{ DOWNLOAD_DELAY: 2 }, 5],
  [{ MAX_PAGES_PER_SECOND: 70 }, 700],
  [{ MAX_PAGES_PER_SECOND: 10, DOWNLOAD_DELAY: 0.5 }, 20],
  [{ MAX_PAGES_PER_SECOND: 10, DOWNLOAD_DELAY: 0 }, 100],
])('with %j it makes %i requests in ten seconds', async (settings, requests) => {
  const { starts } = eagerSpider(settings);
  await pass(9999);
  expect(starts).toHaveLength(requests);
});

test('never passes its rate or that many requests in flight, whatever the latency', async () => {
  const property = fc.asyncProperty(
    fc.integer({ min: 1, max: 40 }),
    fc.integer({ min: 1, max: 4000 }),
    async (halves, latencyMs) => {
      const rate = halves / 2;
      const settings = { MAX_PAGES_PER_SECOND: rate, AUTOTHROTTLE_ENABLED: false };
      const { scheduler, starts, load } = eagerSpider(settings, { latencyMs, status: 200 });
      await pass(5000);
      scheduler.stop();
      expect(starts.length).toBeLessThanOrEqual(5 * rate + 1);
      expect(load.peak).toBeLessThanOrEqual(Math.min(Math.ceil(rate), 8));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 25 });
});

test('waits ten seconds for a Crawl-delay of an hour, even at a higher speed', async () => {
  const { scheduler, starts } = eagerSpider({});
  scheduler.setCrawlDelay('host', 3600);
  scheduler.setSpeed(50);
  await pass(25_000);
  expect(starts).toEqual([0, 10_000, 20_000]);
});

test.each([
  [{ latencyMs: 2000 }, 'slowly'],
  [{ status: 503 }, '5xx'],
  [{ status: 429 }, '429'],
  [{ ok: false, fault: 'timeout' }, 'time out'],
  [{ status: 503, headers: { 'retry-after': '7' } }, 'Retry-After'],
])('slows for %j, says why, and recovers', async (trouble, why) => {
  const host = { latencyMs: 10, status: 200 };
  const { scheduler, inLast } = eagerSpider({ MAX_PAGES_PER_SECOND: 10 }, host);
  Object.assign(host, trouble);
  await pass(30_000);
  expect(inLast(10_000)).toBeLessThanOrEqual(10);
  expect(scheduler.slowdown().reason).toContain(why);
  Object.assign(host, { ok: true, latencyMs: 10, status: 200, headers: {} });
  await pass(60_000);
  expect(inLast(10_000)).toBe(100);
});

test('an error now and then does not slow it', async () => {
  let answers = 0;
  const host = {
    latencyMs: 10,
    get status() {
      return ++answers % 5 === 0 ? 500 : 200;
    },
  };
  const { starts } = eagerSpider({ MAX_PAGES_PER_SECOND: 10 }, host);
  await pass(9999);
  expect(starts).toHaveLength(100);
});

test('speed changes the rate at once, and null restores it', async () => {
  const { scheduler, inLast } = eagerSpider({ DOWNLOAD_DELAY: 60 });
  await pass(100);
  scheduler.setSpeed(20);
  await pass(2000);
  expect(inLast(1000)).toBe(20);
  scheduler.setSpeed(null);
  await pass(5000);
  expect(inLast(5000)).toBe(0);
});

test('an abort ends the wait for a turn, which then goes to the next in line', async () => {
  const { scheduler, starts } = eagerSpider({ DOWNLOAD_DELAY: 10 });
  const visit = new AbortController();
  const waits = [1, 2].map(() => scheduler.waitForTurn('host', visit.signal));
  await pass(1000);
  visit.abort();
  await Promise.all([...waits, scheduler.waitForTurn('host', visit.signal)]);
  await pass(10_000);
  expect(starts).toEqual([0, 10_000]);
});

test('spiders share the strictest rate evenly, until the strict one dies', async () => {
  const folder = scratch();
  const spiders = [4, 20, 0].map((rate) => {
    const { shared, die } = sharing(folder, `at ${rate}`);
    return { die, ...eagerSpider({ MAX_PAGES_PER_SECOND: rate }, undefined, shared) };
  });
  await pass(10_000);
  expect(spiders.map(({ inLast }) => inLast(9000))).toEqual([12, 12, 12]);

  spiders[0].die();
  spiders[0].scheduler.stop();
  await pass(6000);
  expect(spiders.map(({ inLast }) => inLast(2000))).toEqual([0, 20, 20]);
});

test('spiders share the limit on requests in flight', async () => {
  const folder = scratch();
  const settings = { MAX_PAGES_PER_SECOND: 3, AUTOTHROTTLE_ENABLED: false };
  const spiders = ['a', 'b'].map((name) =>
    eagerSpider(settings, { latencyMs: 9000, status: 200 }, sharing(folder, name).shared),
  );
  await pass(8000);
  expect(spiders[0].load.now + spiders[1].load.now).toBe(3);
});

test('a Retry-After that one spider is given holds for the others, who say why they wait', async () => {
  const folder = scratch();
  const told = { latencyMs: 10, status: 503, headers: { 'retry-after': '30' } };
  eagerSpider({ DOWNLOAD_DELAY: 0 }, told, sharing(folder, 'told').shared);
  await pass(100);
  const { starts, said, scheduler } = eagerSpider({ DOWNLOAD_DELAY: 0 }, undefined, sharing(folder, 'other').shared);
  await pass(29_000);
  expect(said).toEqual(['host asks us to wait 30s, with Retry-After']);
  expect(scheduler.slowdown()).toEqual({ reason: 'host asks us to wait, with Retry-After', pagesPerSecond: 0 });
  expect(starts).toEqual([]);
  await pass(1000);
  expect(starts.length).toBeGreaterThan(0);
});

test('ten subdomains on one server share one limit, in equal parts', async () => {
  const names = Array.from({ length: 10 }, (_, n) => `s${n}.news.example`);
  const { asked, load } = eagerSpider({ AUTOTHROTTLE_ENABLED: false }, { latencyMs: 900, status: 200 }, alone, names);
  await sitesFound();
  await pass(9990);
  expect(names.map((name) => asked.filter((one) => one === name).length)).toEqual(names.map(() => 3));
  expect(load.peak).toBe(3);
});

test.each([
  ['a.example www.a.example:8080 shop.a.example.', {}, 1],
  ['both.a.example two.a.example one.a.example', {}, 1],
  ['unknown1.a.example unknown2.a.example', {}, 1],
  ['x.a.co.uk www.a.co.uk', {}, 1],
  ['a.example far.a.example', {}, 2],
  ['a.example b.example', {}, 2],
  ['a.co.uk b.co.uk', {}, 2],
  ['a.github.io b.github.io', {}, 2],
  ['127.0.0.1:81 127.0.0.1:82', {}, 2],
  ['a.example www.a.example', { RATE_LIMIT_BY: 'host' }, 2],
])('%s with %j have %i limits', async (names, settings, limits) => {
  const { starts } = eagerSpider(settings, undefined, alone, names.split(' '));
  await sitesFound();
  await pass(9990);
  expect(starts).toHaveLength(30 * limits);
});

test("one subdomain's Crawl-delay does not slow the others", async () => {
  const { scheduler, asked } = eagerSpider({}, undefined, alone, ['a.example', 'www.a.example']);
  scheduler.setCrawlDelay('a.example', 10);
  await pass(9990);
  expect([asked.filter((name) => name === 'a.example').length, asked.length]).toEqual([1, 30]);
});

test.each([
  ['different hosts of a site', 'a.example', {}],
  ['one host, though one of them limits by host', 'www.a.example', { RATE_LIMIT_BY: 'host' }],
])('two spiders share a limit on %s', async (_name, otherHost, settings) => {
  const folder = scratch();
  const spiders = [
    eagerSpider({ MAX_PAGES_PER_SECOND: 4 }, undefined, sharing(folder, 'strict').shared, ['www.a.example']),
    eagerSpider({ ...settings, MAX_PAGES_PER_SECOND: 0 }, undefined, sharing(folder, 'eager').shared, [otherHost]),
  ];
  await pass(10_000);
  expect(spiders.map(({ inLast }) => inLast(9000))).toEqual([18, 18]);
});

test('a site keeps its limit when its idle hosts are forgotten', async () => {
  const { scheduler, inLast } = eagerSpider({}, undefined, alone, ['a.example']);
  await pass(100);
  for (let port = 1; port <= 1001; port += 1) scheduler.setCrawlDelay(`127.0.0.1:${port}`, 0);
  const granted = vi.fn();
  scheduler.turn('www.a.example', 'page').then(granted);
  await pass(200);
  expect(granted).not.toHaveBeenCalled();
  await pass(699);
  expect([granted.mock.calls.length, inLast(1000)]).toEqual([1, 2]);
});
