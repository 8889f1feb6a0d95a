import { describe, expect, test } from 'vitest';
import { Doubt } from '../../src/fleet/policy/outage-doubt.js';
import { ContactWatch } from '../../src/fleet/policy/outage-signs.js';
import { ScrapyLog } from '../../src/fleet/scrapy-log.js';
import { isNetworkFault } from '../../src/text/network-faults.js';
import { type Scenario, type SimulatedSpider, simulateNight } from './simulation/night.js';
import { seededRandom } from './simulation/random-night.js';

/** Spiders s0, s1 and so on, each on its own host and healthy last night. */
function healthy(count: number, own: (index: number) => SimulatedSpider = () => ({}), seconds = 20) {
  const spider = (index) => ({ does: [{ seconds }], hosts: [`h${index}`], lastSeconds: seconds, ...own(index) });
  return Object.fromEntries(Array.from({ length: count }, (_, index) => [`s${index}`, spider(index)]));
}

function night(spiders, down: [number, number][], more: Partial<Scenario> = {}) {
  const settings = { halt: 'default', ...more.settings };
  return simulateNight({ spiders, slots: 4, watchMs: 2000, ...more, network: { down, ...more.network }, settings });
}

const having = ({ reasons }, reason) => Object.keys(reasons).filter((spider) => reasons[spider] === reason);
const OUTAGE = /^Our own network seems to be down \(connection refused\)/;

describe('an outage of our own network', () => {
  test('is waited out and told once, and costs no attempt and no result', async () => {
    const concluded = [];
    const conclude = async (_job, { result, contact }) => {
      if (result.outcome !== 'interrupted') concluded.push(contact.unanswered);
      return result;
    };
    const run = await night(healthy(40), [[39, 640]], { conclude });
    expect(run).toMatchObject({ status: 'finished', exitStatus: 0, notices: [expect.stringMatching(OUTAGE)] });
    expect(run.results.map(({ outcome, attempts }) => `${outcome} ${attempts}`)).toEqual(Array(40).fill('ok 1'));
    // The four that were a second from their end exited 0 with pages missing.
    expect(concluded).toEqual(Array(40).fill(0));
    expect(run.outages).toEqual([expect.objectContaining({ cause: 'connection refused', until: expect.any(String) })]);
    expect(run.heartbeats.at(100).outage).toMatchObject({ since: run.outages[0].since });
    expect(run.heartbeats.at(-1).outage).toBeNull();
  });

  test("is never told in one spider's own words", () => {
    expect(new Doubt([], 'exit code 1: sesame was not taken', 0).cause).toBe('no answer');
  });

  test('is probed every few seconds at first, and seldom later', async () => {
    const run = await night(healthy(8), [[10, 3000]]);
    const between = (from, to) =>
      run.starts.map((start) => Number(start.split('@')[1])).filter((at) => at >= from && at < to);
    expect(between(10, 40).length).toBeGreaterThanOrEqual(5);
    expect(between(2400, 3000).length).toBeLessThanOrEqual(10);
    expect(run.seconds).toBeLessThan(3000 + 70 + 60);
  });

  test.each([1, 2, 16])('is known at -j %i, also from the start and where connections time out', async (slots) => {
    const run = await night(healthy(20), [[0, 3000]], { slots, watchMs: 30_000, network: { failsAfter: 540 } });
    expect(having(run, 'ok')).toHaveLength(20);
  });

  test('may come twice', async () => {
    const run = await night(healthy(40), [
      [30, 90],
      [150, 200],
    ]);
    expect([having(run, 'ok').length, run.outages.length]).toEqual([40, 2]);
  });

  test('that is over before the first probe still costs nothing', async () => {
    const run = await night(healthy(12), [[30, 31]]);
    expect([having(run, 'ok').length, run.outages.length]).toEqual([12, 1]);
  });

  test('is seen in crawls that go on running, which are stopped and run again', async () => {
    const run = await night(healthy(4, undefined, 300), [[100, 200]], { network: { failsAfter: 1000 } });
    expect([having(run, 'ok').length, run.notices.length]).toEqual([4, 1]);
    expect(run.starts.length).toBeGreaterThanOrEqual(8);
  });

  test('of a proxy is known though the spiders that go direct do well', async () => {
    const spiders = healthy(30, (index) => ({ route: index % 2 ? 'proxy' : 'direct' }));
    const run = await night(spiders, [[30, 400]], { network: { ofProxy: true } });
    expect(having(run, 'ok')).toHaveLength(30);
    expect(run.notices).toEqual([expect.stringContaining('the proxy gate:3128 failed')]);
  });

  test('past the wait ends the run with nothing failed', async () => {
    const run = await night(healthy(20), [[30, 9000]], { settings: { outageWait: 120 } });
    expect(run).toMatchObject({ status: 'interrupted', exitStatus: 255, outages: [{ until: null }] });
    expect([having(run, 'ok').length, having(run, 'outage').length]).toEqual([4, 16]);
  });

  test('does not move the deadline', async () => {
    const run = await night(healthy(20), [[30, 9000]], { until: 300 });
    expect([run.exitStatus, having(run, 'ok').length, having(run, 'deadline').length]).toEqual([0, 4, 16]);
  });

  test('lets a waiting spider be cancelled, and those after a waiting one run', async () => {
    const spiders = healthy(6, (index) => (index === 5 ? { after: ['s1'] } : {}));
    const run = await night(spiders, [[10, 100]], { operator: [{ at: 50, action: 'cancel', spider: 's0' }] });
    expect([having(run, 'cancelled'), having(run, 'ok').length]).toEqual([['s0'], 5]);
  });

  test('is not waited for under --outage-wait 0', async () => {
    const run = await night(healthy(40), [[30, 640]], { settings: { outageWait: 0 } });
    expect([run.status, run.outages]).toEqual(['halted', []]);
  });

  test('costs no healthy spider its night, among dead and broken ones, in twelve random nights', async () => {
    for (let seed = 1; seed <= 12; seed += 1) {
      const random = seededRandom(seed);
      const spiders = healthy(60, () => {
        const [seconds, luck] = [10 + Math.round(random() * 200), random()];
        return { does: [{ seconds }], isDead: luck < 0.1, failedLastTime: luck < 0.05 };
      });
      const from = Math.round(random() * 300);
      const down = seed % 4 === 0 ? [] : [[from, from + 60 + random() * 900]];
      const run = await night(spiders, down, { slots: 1 + (seed % 8), watchMs: 20_000 });
      const dead = Object.keys(spiders).filter((name) => spiders[name].isDead);
      expect(having(run, 'unreachable').sort(), `seed ${seed}`).toEqual(dead.sort());
      expect([having(run, 'ok').length, run.outages.length], `seed ${seed}`).toEqual([60 - dead.length, down.length]);
    }
  });
});

describe('no outage is seen in', () => {
  test.each([
    ['the first four sites being dead', 20, 1, (index) => ({ isDead: index < 4 })],
    [
      'three dead sites that start with the rest',
      12,
      12,
      (index) => ({ isDead: index < 3, does: [{ seconds: index < 3 ? 9 : 1 }] }),
    ],
    ['one site with five spiders', 5, 5, () => ({ isDead: true, hosts: ['shared'] })],
    ['spiders that were broken already', 8, 4, () => ({ isDead: true, failedLastTime: true })],
    ['a new project with wrong addresses', 8, 4, () => ({ isDead: true, lastSeconds: null })],
  ])('%s', async (_name, count, slots, own) => {
    const spiders = healthy(count, own);
    const run = await night(spiders, [], { slots, settings: { halt: 'never' } });
    expect(having(run, 'unreachable').sort()).toEqual(Object.keys(spiders).filter((name) => spiders[name].isDead));
    expect(run.outages).toEqual([]);
  });

  test('the last three sites being dead, where earlier sites can be asked', async () => {
    const spiders = healthy(8, (index) => ({ isDead: index > 4, isBuiltin: true }));
    const run = await night(spiders, [], { slots: 1 });
    expect([having(run, 'unreachable').length, run.outages]).toEqual([3, []]);
  });

  test.each([
    ['crashes', { does: [{ exitCode: 1 }] }],
    ['could reach nothing last night either', { isDead: true, failedLastTime: true }],
  ])('a fleet that %s, which halts', async (_name, own) => {
    const run = await night(
      healthy(20, () => own),
      [],
      { slots: 1 },
    );
    expect([run.status, run.starts.length]).toEqual(['halted', 10]);
  });
});

test('the last crawl of a night is saved by asking the sites that answered earlier', async () => {
  const spiders = healthy(3, (index) => ({ isBuiltin: true, does: [{ seconds: index === 0 ? 500 : 5 }] }));
  expect(having(await night(spiders, [[100, 200]]), 'ok')).toHaveLength(3);
});

test.each(['soon,fail=1', 'now,fail=2'])('--halt %s starts no job more for a dead site', async (halt) => {
  const spiders = healthy(10, (index) => ({ isDead: index === 1 || index === 2 }));
  const [run, plain] = await Promise.all(
    [3600, 0].map((outageWait) => night(spiders, [], { slots: 1, settings: { halt, outageWait } })),
  );
  expect([run.starts, run.reasons, run.exitStatus]).toEqual([plain.starts, plain.reasons, plain.exitStatus]);
});

test('a dead site still gets its retries, and no more', async () => {
  const run = await night(
    healthy(6, (index) => ({ isDead: index === 0 })),
    [],
    { settings: { retries: 3 } },
  );
  expect(run.starts.filter((start) => start.startsWith('s0@'))).toHaveLength(3);
});

describe('--probe', () => {
  const silent = healthy(6, () => ({ isSilent: true }));

  test('saves commands that fail without saying why, and starts none meanwhile', async () => {
    const run = await night(silent, [[10, 100]], { slots: 2, network: { probe: 'works' } });
    expect([having(run, 'ok').length, run.starts.length]).toEqual([6, 8]);
  });

  test('that succeeds lets failures stand at once', async () => {
    const run = await night(
      healthy(20, () => ({ does: [{ exitCode: 1 }] })),
      [],
      { slots: 1, network: { probe: 'works' } },
    );
    expect([run.status, run.starts.length]).toEqual(['halted', 10]);
  });

  test('that cannot be run leaves it to the spiders', async () => {
    const run = await night(healthy(20), [[30, 100]], { network: { probe: 'missing' } });
    expect(having(run, 'ok')).toHaveLength(20);
  });
});

test.each([
  [true, 'DNSLookupError'],
  [true, 'CannotResolveHostError'],
  [true, 'DownloadConnectionRefusedError'],
  [true, 'ResponseNeverReceived'],
  [true, "curl: (7) Failed to connect to shop.example port 443 after 3 ms: Couldn't connect to server"],
  [true, 'robots.txt answered HTTP 502 Bad Gateway, so no page may be crawled until the site recovers'],
  [true, 'the browser could not load the page (net::ERR_INTERNET_DISCONNECTED)'],
  [false, 'HTTP 404 Not Found'],
  [false, 'HTTP 500 Internal Server Error'],
  [false, 'certificate has expired (CERT_HAS_EXPIRED)'],
  [false, "KeyError: 'price'"],
])('whether the network may be to blame is %s for %s', (expected, text) => {
  expect(isNetworkFault(text)).toBe(expected);
});

test("Scrapy's lost requests and their host are known from its log while it runs", () => {
  const log = new ScrapyLog();
  const gaveUp = (path, why) =>
    `[scrapy.downloadermiddlewares.retry] ERROR: Gave up retrying <GET https://shop.example/${path}> (failed 3 times): ${why}\n`;
  log.read(
    '[scrapy.extensions.logstats] INFO: Crawled 41 pages (at 41 pages/min), scraped 30 items (at 30 items/min)\n',
  );
  log.read(
    gaveUp('a', 'Connection was refused by other side: 111') +
      gaveUp('b', '500 Internal Server Error') +
      gaveUp('c', '500 Internal Server Error'),
  );
  expect(log.contact).toMatchObject({ answered: 40, unanswered: 1, host: 'shop.example:443' });
});

test('pages that Scrapy counts late are no sign that the network is back', () => {
  const watch = new ContactWatch(true, 0);
  // The network fails at 50 s. The count at 60 s leaves out one page, which the final statistics have.
  watch.observe({ answered: 99, unanswered: 10 }, 60_000);
  const result = { outcome: 'ok', reason: null, detail: null };
  expect(watch.end({ result, contact: { answered: 100, unanswered: 90 } }, 70_000)).toMatchObject({ kind: 'grave' });
  expect(watch.workedAfter).toBeLessThan(50_000);
});
