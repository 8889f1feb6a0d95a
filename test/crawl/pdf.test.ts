import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { runPdfThread } from '../../src/crawl/pdf/pdf-thread.js';
import { crawlctl, root } from '../support/commands.js';
import { fleet } from '../support/fleet.js';
import { pdfOf, servedPdf } from '../support/pdf.js';
import { scratch } from '../support/scratch.js';
import { crawl, sql, startCrawler } from './crawler-process.js';
import { links, site, spider } from './sample-site.js';

const contents = (items) => items.map(({ title, content }) => [title, content]).sort();

const PAGES = {
  '/': links(['/item/1', '/files/Annual%20report.PDF?v=2', '/private/a.pdf']),
  '/item/1': `<h1>one</h1>${links(['/broken.pdf', '/download', '/files/Annual%20report.PDF?v=2#page=3'])}`,
  '/files/Annual%20report.PDF?v=2': servedPdf(pdfOf(['Profits rose'])),
  '/download': { headers: { 'content-type': 'application/octet-stream' }, body: pdfOf(['No extension']) },
  '/broken.pdf': servedPdf(Buffer.from('%PDF-1.4 and no more')),
};

function pdfSpider(url: string, settings) {
  const own = spider(url, settings);
  return { ...own, rules: [own.rules[0], { deny: ['/private/'] }] };
}

test('without PDF_MODE a PDF gives no item', async () => {
  const shop = await site(0, (path) => PAGES[path]);
  expect(contents((await crawl(scratch(), pdfSpider(shop.url, {}))).items)).toEqual([['one', undefined]]);
});

test('links_only gives an item for each link, on any host, without a request and only once', async () => {
  const elsewhere = await site(0);
  const link = links([`${elsewhere.url.replace('127.0.0.1', 'localhost')}far.pdf`]);
  const shop = await site(0, (path) => (path === '/item/1' ? PAGES[path] + link : PAGES[path]));
  const [home, definition] = [scratch(), pdfSpider(shop.url, { PDF_MODE: 'links_only', DELTAFETCH_ENABLED: true })];
  const names = ['Annual report.PDF', 'broken.pdf', 'download', 'far.pdf'];
  const { items } = await crawl(home, definition);
  expect(contents(items)).toEqual([...names.map((name) => [name, null]), ['one', undefined]]);
  expect([shop.paths().sort(), elsewhere.requests]).toEqual([['/', '/download', '/item/1'], []]);
  expect(await crawl(home, definition)).toMatchObject({ failure: null, counts: { items: 0 } });
});

test('extract gives each text once across a SIGKILL, and a broken or endless PDF costs only itself', async () => {
  let hangs = true;
  const shop = await site(0, (path, _request, response) => {
    if (path === '/') return PAGES[path] + links(['/endless.pdf']);
    if (path === '/download' && hangs) return new Promise(() => {});
    if (path !== '/endless.pdf') return PAGES[path];
    response.write('%PDF-'.padEnd(200_000));
    return new Promise(() => {});
  });
  const settings = { PDF_MODE: 'extract', DOWNLOAD_MAXSIZE: 100_000, RETRY_TIMES: 0 };
  const [home, definition] = [scratch(), pdfSpider(shop.url, settings)];
  const first = startCrawler(home, definition);
  await expect.poll(() => first.reports.at(-1)?.counts.items).toBe(3);
  await first.stop('SIGKILL');
  hangs = false;
  expect(contents((await crawl(home, definition)).items)).toEqual([
    ['Annual report.PDF', 'Profits rose'],
    ['broken.pdf', null],
    ['download', 'No extension'],
    ['one', undefined],
  ]);
  expect(sql(home, 'SELECT reason FROM pages WHERE reason IS NOT NULL ORDER BY url')).toEqual([
    { reason: expect.stringContaining('the PDF is damaged') },
    { reason: expect.stringContaining('DOWNLOAD_MAXSIZE') },
  ]);
});

test.each([
  [{ seconds: 0.05, memoryMb: 1000 }, /takes over 0.05 s/],
  [{ seconds: 100, memoryMb: 60 }, /needs over 60 MB/],
])('a PDF that swells is stopped at the limits %j', async (limits, fault) => {
  const swelling = pdfOf([deflateSync(Buffer.alloc(150_000_000, ' '), { level: 1 })]);
  const result = await runPdfThread(join(root, 'dist/pdf/main.js'), swelling, limits);
  expect(result).toEqual({ text: null, fault: expect.stringMatching(fault) });
});

test('crawlctl test and a batch read a PDF', async () => {
  const shop = await site(0, (path) => PAGES[path]);
  const url = `${shop.url}files/Annual%20report.PDF?v=2`;
  const { home } = fleet({
    'projects/p/spiders/s.json': pdfSpider(shop.url, { PDF_MODE: 'extract' }),
    'urls.txt': `${url}\n${shop.url}broken.pdf\n`,
  });
  expect(JSON.parse((await crawlctl(home, ['test', 'p', 's', url, '--json'])).stdout)).toMatchObject({
    verdict: { wanted: true, rule: 'PDF_MODE' },
    items: [{ content: 'Profits rose' }],
  });
  expect((await crawlctl(home, ['batch', 'urls.txt', '--json'])).stdout).toContain('the PDF is damaged');
  expect((await crawlctl(home, ['search', 'profits'])).stdout).toContain('Annual report.PDF');
});
