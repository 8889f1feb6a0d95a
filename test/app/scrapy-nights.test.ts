// A stand-in prints what Scrapy would, so that many nights take a moment.
import { expect, test } from 'vitest';
import { crawlctl } from '../support/commands.js';
import { fleet, project } from '../support/fleet.js';

const STAND_IN = '#!/bin/sh\ncat log >&2; cat feed >> "$1"; [ ! -e fails ]\n';
const range = (from, to) => Array.from({ length: to - from }, (_, at) => from + at);
const product = (number) => ({ url: `http://shop.example/${number}`, title: `Product ${number}`, price: number + 0.5 });
const raised = (count) => ({ 'spider_exceptions/KeyError': count, 'log_count/ERROR': count });
const ended = (reason) => ({ finish_reason: `'${reason}'` });
const JOBDIR = { 'scheduler/enqueued/disk': 1 };
const RESUMING = 'INFO: Resuming crawl (16 requests scheduled)\n';

function spider(command, own = {}) {
  const f = fleet({ ...project({ shop: { command, ...own } }), scrapai: STAND_IN, crawl: STAND_IN });
  async function crawl(given, stats = {}, { pages = 0, before = '', closes = true } = {}) {
    const items = typeof given === 'number' ? range(0, given).map(product) : given;
    const read = pages || items.length + 1 + (stats['spider_exceptions/KeyError'] ?? 0);
    const all = {
      ...{ 'downloader/response_status_count/200': read, response_received_count: read },
      ...{ item_scraped_count: items.length, ...ended('finished'), ...stats },
    };
    const dump = Object.entries(all).map(([key, value]) => `'${key}': ${value}`);
    const end = `INFO: Stored jsonl feed (${items.length} items) in: shop.jsonl\nINFO: Dumping Scrapy stats:\n{${dump.join(',\n ')}}\n`;
    f.write({
      log: `INFO: Scrapy 2.14.2 started (bot: shop)\nINFO: Spider opened\n${before}${closes ? end : ''}`,
      feed: items.map((item) => `${JSON.stringify(item)}\n`).join(''),
    });
    return (await f.finish(['shop'])).jobs[0];
  }
  async function night(...given) {
    const job = await crawl(...given);
    return job.reason ?? (job.warnings.map(({ check }) => check).join() || 'ok');
  }
  return {
    ...f,
    crawl,
    night,
    prices: () =>
      f
        .items('shop')
        .map(({ price }) => price - 0.5)
        .sort((a, b) => a - b),
  };
}
const withOutput = (own) => spider('./crawl {output}', own);
const scrapai = () => spider('./scrapai shop.jsonl', { settings: { DELTAFETCH_ENABLED: true } });
const skipped = (count) => ({ 'deltafetch/skipped': count });

test('a trickle of errors and duplicates raises nothing, and a rise is named until it ends', async () => {
  const { night } = spider('./crawl /dev/null');
  const before = 'WARNING: Dropped: Duplicate item found\n'.repeat(2000);
  for (const count of [20, 31, 12]) expect(await night(1000, raised(count), { before })).toBe('ok');
  for (const count of [150, 150]) expect(await night(1000, raised(count))).toBe('errors');
  expect(await night(1000, raised(25))).toBe('ok');
});

test('ScrapAI is named when 30 items fall to 3 or none, or every callback raises', async () => {
  const { night } = scrapai();
  expect([await night(30), await night(3), await night(3)]).toEqual(['ok', 'lost-items', 'lost-items']);
  expect([await night(0, raised(30)), await night(0, {}, { pages: 31 }), await night(30)]).toEqual([
    'errors',
    'empty',
    'ok',
  ]);
});

test("deltafetch's quiet nights and its one bad page raise nothing, and a field that empties in its own feed does", async () => {
  const { night } = scrapai();
  const news = (from, to) => range(from, to).map(product);
  expect(await night(news(0, 30), { 'deltafetch/stored': 30, ...raised(1) })).toBe('ok');
  expect(await night(news(30, 33), { ...skipped(30), ...raised(1) })).toBe('ok');
  expect(await night([], { ...skipped(33), ...raised(1) })).toBe('ok');
  expect(
    await night(
      news(33, 45).map((item) => ({ ...item, price: null })),
      skipped(33),
    ),
  ).toBe('field');
});

test('a crawl that is cut short sets no baseline and replaces no whole one, until it is accepted', async () => {
  const { night, items, home } = withOutput();
  const cut = ended('closespider_timeout');
  expect([await night(90, cut), await night(30), await night(8, cut)]).toEqual(['cut-short', 'ok', 'held']);
  expect(items('shop')).toHaveLength(30);
  await crawlctl(home, ['accept', 'p', 'shop']);
  expect([await night(8, cut), await night(8, cut)]).toEqual(['ok', 'ok']);
});

test.each([
  [{ finishReasons: ['closespider_timeout'] }, 30, ended('closespider_timeout'), 'ok'],
  [{ finishReasons: ['caught_up'] }, 30, ended('caught_up'), 'ok'],
  [{ maxErrors: 20 }, 30, raised(20), 'ok'],
  [{ maxErrors: 0 }, 30, raised(1), 'errors'],
  [{ ignore: ['errors'] }, 3, raised(27), 'ok'],
  [{ minItems: 0 }, 0, {}, 'ok'],
  [{ minItems: 0 }, 0, raised(1), 'errors'],
  [{}, 0, {}, 'empty'],
])('the limits %j hold for %i items and %j', async (safetyChecks, items, stats, verdict) => {
  for (const target of ['{output}', '/dev/null']) {
    expect(await spider(`./crawl ${target}`, { safetyChecks }).night(items, stats)).toBe(verdict);
  }
});

test('items that were scraped and not written are named', async () => {
  expect(await withOutput().night(10, { item_scraped_count: 30 })).toBe('errors');
});

test.each([
  [10, { outcome: 'ok', warnings: [{ message: expect.stringMatching(/^10 of 30 scraped items were not written/) }] }],
  [25, { reason: 'errors', detail: expect.stringMatching(/^25 of 30 scraped items were not written/) }],
])(
  "%i items that reached {output} and missed the project's own feed are weighed against all 30",
  async (count, job) => {
    const missed = `ERROR: Error caught on signal handler: <bound method FeedExporter.item_scraped of <FeedExporter>>
Traceback (most recent call last):
  File "feedexport.py", line 609, in item_scraped
TypeError: Object of type bytes is not JSON serializable
`;
    expect(await withOutput().crawl(30, {}, { before: missed.repeat(count) })).toMatchObject(job);
  },
);

test("a failed incremental crawl's items join the next one, even where only its log says that it is incremental", async () => {
  const { night, prices } = withOutput();
  expect(await night(2, { ...skipped(5), ...ended('banned') })).toBe('errors');
  expect(await night([product(2)], { ...skipped(7), ...ended('shutdown') })).toBe('signal');
  expect(await night([product(3)], {}, { closes: false })).toBe('exit');
  expect([await night([product(4)], skipped(9)), prices()]).toEqual(['ok', range(0, 5)]);
});

test('a crawl that continues twice is judged as one, and its start page counts once', async () => {
  const { night, prices } = withOutput();
  const stopped = { ...JOBDIR, ...ended('shutdown') };
  const refused = { 'downloader/response_status_count/403': 4, response_received_count: 6 };
  await night(14, stopped);
  await night([{ ...product(0), at: 2 }, ...range(14, 29).map(product)], stopped, { before: RESUMING });
  expect(await night([product(29)], { ...JOBDIR, ...refused }, { before: RESUMING })).toBe('ok');
  expect(prices()).toEqual(range(0, 30));
});

test('a restart keeps nothing of the attempt before it', async () => {
  const { night, prices } = withOutput();
  await night(range(50, 64).map(product), ended('shutdown'));
  expect([await night(30, { 'dupefilter/filtered': 4 }), prices()]).toEqual(['ok', range(0, 30)]);
});

test('a continued crawl that lacks a part says so', async () => {
  expect(await withOutput().night(16, JOBDIR, { before: RESUMING })).toBe('cut-short');
  const { night, prices, sql } = spider('./crawl {output} -s JOBDIR=jobs/{}');
  await night(14, {}, { closes: false });
  expect(sql('SELECT detail FROM standings')[0].detail).toMatch(
    /delete its JOBDIR \(jobs\/shop\) before the next crawl$/,
  );
  expect([await night([product(14)], { 'dupefilter/filtered': 29 }), prices()]).toEqual(['cut-short', range(0, 15)]);
  expect(sql('SELECT warnings FROM standings')[0].warnings).toContain(
    'delete its JOBDIR (jobs/shop); then run it again',
  );
});

test('a crawl whose JOBDIR was deleted after a kill stands alone, though the site has changed', async () => {
  const { night, prices } = spider('./crawl {output} -s JOBDIR=jobs/{}');
  await night(14, {}, { closes: false });
  expect([await night(range(1, 30).map(product), { 'dupefilter/filtered': 4 }), prices()]).toEqual([
    'ok',
    range(1, 30),
  ]);
});

test('after a power cut, a crawl says so if its JOBDIR had no queue to resume', async () => {
  const afterCut = (stats, log) => {
    const { night, write } = withOutput();
    const lines = range(0, 14).map((number) => `${JSON.stringify(product(number))}\n`);
    write({ 'data/p/shop/unfinished/output.jsonl': lines.join('') });
    return night([product(14)], { ...JOBDIR, ...stats }, log);
  };
  expect(await afterCut({ 'dupefilter/filtered': 29 })).toBe('cut-short');
  // Only the run was killed, and Scrapy had the time to close.
  expect(await afterCut({ 'dupefilter/filtered': 29 }, { before: RESUMING })).toBe('ok');
});

test('NaN and Infinity become null, and the rest of the line stays as it was written', async () => {
  const f = fleet({
    ...project({ shop: { command: 'cp feed {output}' } }),
    feed: '{"a": NaN, "b": [-Infinity,Infinity], "NaN": "a \\" NaN", "id": 12345678901234567890, "c": 1.0}\n',
  });
  await f.finish(['shop']);
  expect(f.read('data/p/shop/latest.jsonl')).toBe(
    '{"a": null, "b": [null,null], "NaN": "a \\" NaN", "id": 12345678901234567890, "c": 1.0}\n',
  );
});

test('a later step does not stall once Scrapy has closed, and a plain command gets no crawl.db', async () => {
  const say = 'echo "Crawled 1 pages (at 1 pages/min), scraped 1 items"; echo "Spider closed (finished)"';
  const f = fleet(project({ steps: { command: `${say}; sleep 1` }, plain: {} }));
  const { jobs } = await f.finish(undefined, { stallTimeout: 0.3 });
  expect(jobs).toMatchObject([{ outcome: 'ok', judgedBy: 'exit' }, { outcome: 'ok' }]);
  expect(f.has('data/p/plain/crawl.db')).toBe(false);
});
