import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loggedBy } from '../../src/fleet/scrapy/logged-by.js';
import { ScrapyLog } from '../../src/fleet/scrapy-log.js';

const captured = (name) => readFileSync(join(import.meta.dirname, `../fixtures/scrapy/${name}.txt`), 'utf8');
const HEAD = /^\S+ \S+ \[([\w.]+)\] (\w+): /gm;
const records = (text) => text.split(/^(?=\d{4}-\d\d-\d\d )/m);
const dump = (stats) => `INFO: Dumping Scrapy stats:\n{${stats}}\n`;
const numbers = (stats) =>
  dump(
    Object.entries(stats)
      .map(([key, value]) => `'${key}': ${value}`)
      .join(',\n '),
  );

function read(text) {
  const log = new ScrapyLog();
  for (const line of text.split(/(?<=\n)/)) log.read(line);
  return log;
}

const SHAPES = {
  'the default format': (text) => text,
  'messages alone': (text) => text.replace(HEAD, ''),
  'short names': (text) => text.replace(HEAD, '[scrapy] $2: '),
  'padded levels': (text) => text.replace(HEAD, '   $2 | $1 | '),
  colours: (text) => text.replace(HEAD, '\u001b[32m$2\u001b[0m \u001b[1m').replaceAll('\n', '\u001b[0m\r\n'),
  "a container's prefix": (text) => text.replace(/^(?=.)/gm, 'spider-1  | '),
  'JSON records': (text) =>
    records(text)
      .map(
        (record) =>
          `${JSON.stringify({ levelname: /\] (\w+):/.exec(record)[1], message: record.replace(HEAD, '') })}\n`,
      )
      .join(''),
  'a format that only looks like JSON': (text) =>
    records(text)
      .map((record) => record.replace(HEAD, '{"level": "$2", "message": "').replace(/\n(Traceback|$)/, '"}\n$1'))
      .join(''),
};

test.each(Object.entries(SHAPES))('a log says the same in %s', (_, reshape) => {
  for (const name of ['retries', 'retries-2.8']) {
    const log = read(reshape(captured(name)));
    expect([log.failure, log.stats]).toEqual([null, read(captured(name)).stats]);
    expect(log.crawl).toMatchObject({
      counts: { pages: 30, items: 19 },
      pages: {
        read: 20,
        failed: { count: 10, what: 'HTTP 503' },
        missing: { count: 1, url: 'http://shop.example/flaky/1' },
      },
      errors: { other: { count: 0 } },
      finishReason: 'finished',
      feed: { uri: expect.stringMatching(/flaky\.jsonl$/), items: 19 },
    });
  }
  const { callbacks } = read(reshape(captured('exceptions'))).crawl.errors;
  expect(callbacks).toMatchObject({
    count: 10,
    what: "KeyError: 'sku'",
    url: expect.stringContaining('/third_raises/'),
  });
});

test('errors count where the statistics are not logged', () => {
  const errorsOf = (name) =>
    read(
      records(captured(name))
        .filter((record) => record.includes('] ERROR: '))
        .join(''),
    );
  expect(errorsOf('retries').crawl).toMatchObject({ counts: null, pages: { failed: { count: 10 } } });
  expect([errorsOf('exceptions').crawl.errors.callbacks.count, errorsOf('exceptions').failure]).toEqual([10, null]);
});

test('statistics keep their kinds', () => {
  const { stats } = read(
    dump(`'a': 1.5e-3,\n 'b': None,\n 'c': "it's {odd}, "\n      'and long',\n 'd': {'x': 1,\n  'y': [2]},\n 'e': True,
 'finish_reason': 'too many (403)', 'old': datetime.datetime(2026, 1, 2, 3, 4),
 'new': datetime.datetime(2026, 1, 2, 3, 4, 5, 678901, tzinfo=datetime.timezone.utc)`),
  );
  expect(stats).toEqual({
    ...{
      a: 0.0015,
      b: null,
      c: "it's {odd}, and long",
      d: "{'x': 1, 'y': [2]}",
      e: true,
      finish_reason: 'too many (403)',
    },
    ...{ old: '2026-01-02T03:04:00.000Z', new: '2026-01-02T03:04:05.678Z' },
  });
});

test("a statistic for each URL does not crowd out Scrapy's own", () => {
  const own = Object.fromEntries(Array.from({ length: 5000 }, (_, at) => [`article/${at}`, 1]));
  const { stats } = read(numbers({ ...own, item_scraped_count: 7 }));
  expect([Object.keys(stats).length, stats.item_scraped_count]).toEqual([251, 7]);
});

test('a refusal that a retry or another proxy overcame is none', () => {
  const answers = { 'downloader/response_status_count/200': 30, response_received_count: 30 };
  const { pages } = read(
    numbers({
      ...answers,
      ...{ 'downloader/response_status_count/403': 30, 'downloader/response_status_count/429': 9 },
      ...{ 'downloader/exception_count': 4, 'retry/count': 13, 'retry/reason_count/429 Unknown Status': 9 },
    }),
  ).crawl;
  expect([pages.read, pages.refused.count, pages.failed.count]).toEqual([30, 0, 0]);
});

test('a Scrapy that falls silent has not died, and one with a last traceback has', () => {
  const silent = captured('silent');
  expect([read(silent).failure, read(silent).pages]).toEqual([null, null]);
  const crash = `CRITICAL: Unhandled error in Deferred:\nTraceback (most recent call last):
  File "/venv/scrapy/crawler.py", line 160, in crawl\n    self.spider = make()\nOSError: no database\n`;
  expect(read(silent + crash).failure.detail).toBe('Scrapy died: OSError: no database');
  expect(read(captured('retries') + silent + crash).failure.reason).toBe('exit');
  expect(read(captured('retries').replace(/Closing spider.*/s, '')).failure.reason).toBe('exit');
});

test("a site's text in an item, and another program's errors, are not Scrapy's words", () => {
  const item =
    "DEBUG: Scraped from <200 http://a.example/>\n{'title': 'ERROR: Error while obtaining start requests',\n 'text': 'Spider closed (banned)'}\n";
  expect(read(item + captured('retries')).crawl).toMatchObject({
    errors: { start: { count: 0 }, other: { count: 0 } },
  });
  expect(
    read('ERROR: no luck\nTraceback (most recent call last):\n  File "a.py", line 1\nKeyError: 1\n').crawl,
  ).toBeNull();
});

test('any mixture of lines can be read', () => {
  const line = fc.oneof(fc.constantFrom(...captured('retries').split('\n')), fc.string());
  const reads = (lines) => void expect(() => JSON.stringify(read(lines.join('\n')).crawl)).not.toThrow();
  fc.assert(fc.property(fc.array(line, { maxLength: 60, size: 'max' }), reads), { seed: 1, numRuns: 200 });
});

test.each([
  'Stored jsonl feed (9 items) in: own.jsonl',
  'Resuming crawl (4 requests scheduled)',
  'Enabled downloader middlewares:',
])('"%s" counts the same whether or not it arrives by itself', (line) => {
  const text = `${line}\n${numbers({ item_scraped_count: 9 })}`;
  const atOnce = new ScrapyLog();
  atOnce.read(text);
  expect(read(text).crawl).toEqual(atOnce.crawl);
});

test.each([
  ["{'BOT_NAME': 'shop',\n 'JOBDIR': 'my jobs/a',\n 'LOG_LEVEL': 'INFO'}\n", 'scrapy crawl a', 'my jobs/a'],
  ['', 'scrapy crawl a -s JOBDIR=jobs/a -o out', 'jobs/a'],
  ['', "scrapy crawl a -s 'JOBDIR=my jobs/a'", undefined],
  ['', 'scrapy crawl a -s JOBDIR=jobs/$NAME', undefined],
])('the settings %j and the command %j name the JOBDIR %j', (settings, command, jobdir) => {
  const log = new ScrapyLog();
  log.read(`[scrapy.crawler] INFO: Overridden settings:\n${settings}`);
  expect(loggedBy({ template: command, loggedCommand: command }, log.crawl).jobdir).toBe(jobdir);
});
