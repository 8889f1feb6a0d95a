import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { fixtures } from '../support/commands.js';
import { fleet, project, verdicts } from '../support/fleet.js';
import { serve } from '../support/http-server.js';
import { testWith } from '../support/programs.js';

const PRODUCTS = [...Array(30).keys()];
const SLOW = 120_000;

/** A shop of 30 products under each spider's name, and a Scrapy project that crawls it. */
async function shop(commands, onProduct = (_spider, _number) => {}) {
  const walled = new Set(['refused']);
  const { origin, requests } = await serve(async ({ url }, response) => {
    const [, spider, page] = url.split('/');
    response.setHeader('content-type', 'text/html');
    if (page === '') return response.end(PRODUCTS.map((number) => `<a href="${number}">more</a>`).join(''));
    await onProduct(spider, Number(page));
    if (walled.has(spider) && page > 2) response.statusCode = 403;
    if (spider === 'flaky' && page % 3 === 0) response.statusCode = 503;
    response.end(`<h1>Product ${page}</h1>`);
  });
  const spiders = Object.entries(commands).map(([name, command]) => [name, { command: `SITE=${origin} ${command}` }]);
  const f = fleet({
    ...project(Object.fromEntries(spiders)),
    'scrapy.cfg': '[settings]\ndefault = settings\n',
    'settings.py': 'SPIDER_MODULES = ["shop"]\nRETRY_TIMES = 1\nTELNETCONSOLE_ENABLED = False\n',
    'shop.py': readFileSync(join(fixtures, 'scrapy/shop.py'), 'utf8'),
  });
  return { ...f, requests, walled };
}

const bySpider = ({ jobs }) => Object.fromEntries(jobs.map((job) => [job.spider, job]));
const said = (job) => job.warnings.map(({ check, message }) => `${check}: ${message}`).join('\n');

testWith('scrapy')(
  'Scrapy is judged by all that it says, however it logs',
  async () => {
    const crawl = 'scrapy crawl {} -o {output}';
    const alike = 'healthy refused flaky bad_start third_raises banned limited pipeline unwritable nan silent';
    const f = await shop({
      ...Object.fromEntries(alike.split(' ').map((name) => [name, crawl])),
      all_raise: 'scrapy crawl {} -s LOG_FORMAT="%(message)s"',
      bad_feed: 'scrapy crawl healthy -o settings.py/items.jsonl',
      quiet_errors: 'scrapy crawl all_raise -L ERROR -o {output}',
      died: 'scrapy crawl unknown -L ERROR; true',
      unseen: 'scrapy crawl refused --logfile x --loglevel ERROR',
    });
    const report = await f.json(['p', '-j3', '--halt', 'never']);
    expect(verdicts(report)).toEqual({
      ...{ healthy: 'ok', flaky: 'ok', third_raises: 'ok', limited: 'ok', unwritable: 'ok', nan: 'ok' },
      ...{ silent: 'ok', unseen: 'ok', refused: 'blocked', died: 'exit', bad_start: 'errors', banned: 'errors' },
      ...{ pipeline: 'errors', all_raise: 'errors', bad_feed: 'errors', quiet_errors: 'errors' },
    });
    const jobs = bySpider(report);
    expect(jobs.healthy).toMatchObject({ warnings: [], judgedBy: 'log', stats: { item_scraped_count: 30 } });
    expect(Date.now() - Date.parse(jobs.healthy.stats.finish_time)).toBeLessThan(SLOW);
    expect(jobs.silent).toMatchObject({ warnings: [], judgedBy: 'crawl', items: 30, stats: null });
    expect([jobs.unseen.judgedBy, f.has('data/p/unseen/crawl.db')]).toEqual(['exit', false]);
    expect(said(jobs.flaky)).toMatch(/^failed-pages: 10 of 31 pages .*HTTP 503, such as http/);
    expect(said(jobs.third_raises)).toMatch(/^errors: .* 10 of 30 pages \(KeyError: 'sku', such as http/);
    expect(said(jobs.unwritable)).toMatch(/^errors: 10 of 30 scraped items were not written \(TypeError/);
    expect(said(jobs.limited)).toMatch(/^cut-short: .*CLOSESPIDER_ITEMCOUNT/);
    expect(jobs.refused.detail).toMatch(/refused 27 of 31 requests \(HTTP 403, such as http/);
    expect(jobs.bad_start.detail).toContain('start() (ValueError: the list of products is damaged)');
    expect(jobs.pipeline.detail).toContain('OSError: the database has gone');
    expect(jobs.died.detail).toContain('Spider not found');
    expect(f.items('nan').map(({ rating }) => rating)).toEqual(PRODUCTS.map(() => null));
    expect(['refused', 'bad_start', 'banned'].flatMap((name) => f.items(name))).toEqual([]);

    // A failed crawl cannot be accepted, so its warnings must not advise that.
    f.walled.add('healthy');
    const [walled] = (await f.json(['p', 'healthy'])).jobs;
    expect([walled.reason, said(walled)]).toEqual(['blocked', expect.stringContaining('items fell 90%')]);
    expect(said(walled)).not.toContain('crawlctl accept');
  },
  SLOW,
);

testWith('scrapy')(
  'a crawl that is stopped and resumed gives each item once, with a JOBDIR or without',
  async () => {
    const slowly = '-s CONCURRENT_REQUESTS=1 -s DOWNLOAD_DELAY=0.05';
    const answered = {};
    let stop = () => {};
    const f = await shop(
      {
        appends: `scrapy crawl resumed ${slowly} -s JOBDIR=jobs/{} -o {output}`,
        silent: `scrapy crawl silent ${slowly} -s JOBDIR=jobs/{} -O {output}`,
        anew: `scrapy crawl healthy ${slowly} -o {output}`,
        own_feed: `scrapy crawl nan ${slowly} -s JOBDIR=jobs/{} -o own.jsonl`,
      },
      async (spider) => {
        answered[spider] = (answered[spider] ?? 0) + 1;
        if (answered[spider] !== 14) return;
        if (Object.values(answered).filter((count) => count >= 14).length === 4) stop();
        await stopping;
      },
    );
    const run = f.run(['p', '-j4', '--grace', '30']);
    const stopping = new Promise((resolve) => {
      stop = () => run.kill('SIGTERM') && setTimeout(resolve, 300);
    });
    await run;
    expect(Math.max(...Object.values(answered))).toBeLessThan(30);
    const { jobs } = await f.json(['p', '--resume', '-j4']);
    expect(jobs).toMatchObject(Array(4).fill({ outcome: 'ok', items: 30, warnings: [] }));
    expect(answered).toMatchObject({ resumed: 30, silent: 30 });
    for (const name of ['appends', 'silent', 'anew']) {
      expect(
        f
          .items(name)
          .map(({ price }) => price - 0.5)
          .sort((a, b) => a - b),
      ).toEqual(PRODUCTS);
    }
    const [spent] = (await f.json(['p', 'appends'])).jobs;
    expect(spent).toMatchObject({
      reason: 'empty',
      detail: expect.stringContaining('its JOBDIR (jobs/appends) remembers'),
    });
  },
  SLOW,
);
