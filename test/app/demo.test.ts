import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startDemo } from '../../src/app/demo/start-demo.js';
import { findChromium } from '../../src/machine/chromium.js';
import { workspaceAt } from '../../src/model/workspace.js';
import { crawlctl } from '../support/commands.js';
import { testWith } from '../support/programs.js';
import { scratch, writeFiles } from '../support/scratch.js';

const NO_CHROMIUM = { CHROMIUM_PATH: '/nowhere' };

function firstItem(home, spider) {
  return JSON.parse(readFileSync(join(home, 'data/demo', spider, 'latest.jsonl'), 'utf8').split('\n')[0]);
}

testWith('chromium', findChromium() !== null)(
  'crawls every sample site, though a port is taken and a proxy is set',
  async () => {
    const squatter = createServer((_, response) => response.writeHead(500).end());
    // If something else holds the port already, that serves as well.
    await once(squatter.listen(8472, '127.0.0.1'), 'listening').catch(() => {});
    onTestFinished(() => void squatter.close());
    const home = scratch();

    const { stdout, exitCode } = await crawlctl(home, ['demo', '--json'], { env: { http_proxy: '127.0.0.1:8472' } });
    const items = Object.fromEntries(JSON.parse(stdout).jobs.map((job) => [job.spider, job.items]));
    expect(items).toEqual({ news: 9, shop: 30, slow: 6, flaky: 8, sitemap: 14, guarded: 6 });
    expect(exitCode).toBe(0);
    expect(firstItem(home, 'news')).toMatchObject({ author: expect.stringMatching(/ desk$/) });
    expect(firstItem(home, 'shop')).toMatchObject({ price: expect.any(Number), origin: expect.any(String) });
    expect(readFileSync(join(home, 'projects/demo/spiders/shop.json'), 'utf8')).toContain(':8472');
  },
);

test('shows a breakage being caught, keeps the good data, and does the same a second time', async () => {
  // The other sites add only time here, and a file that points elsewhere leaves its sample out.
  const own = { start_urls: ['http://127.0.0.1:1/'], active: false };
  const others = ['news', 'slow', 'flaky', 'sitemap', 'guarded'];
  const home = scratch(Object.fromEntries(others.map((name) => [`projects/demo/spiders/${name}.json`, own])));
  for (const time of ['first', 'second']) {
    const { stdout, exitCode } = await crawlctl(home, ['demo']);
    expect(stdout, time).toMatch(
      /1 ok; 30 items.*Newly broken\n {2}shop {2}held: price is filled in 0% of 30.*held back/s,
    );
    expect(exitCode, time).toBe(0);
    expect(firstItem(home, 'shop').price, time).toEqual(expect.any(Number));
  }
});

test("neither changes nor runs a user's own spiders in a project called demo", async () => {
  const own = '{ "start_urls": ["http://127.0.0.1:1/"] }';
  const home = scratch({ 'projects/demo/spiders/news.json': own, 'projects/demo/spiders/mine.json': own });
  const demo = await startDemo(workspaceAt(home));
  onTestFinished(demo.close);
  expect(demo.sites.map(({ spider }) => spider).slice(0, 4)).toEqual(['shop', 'slow', 'flaky', 'sitemap']);
  expect(demo.notices[0]).toContain('news is left out');
  expect(readFileSync(join(home, 'projects/demo/spiders/news.json'), 'utf8')).toBe(own);
  expect(existsSync(join(home, 'projects/demo/project.json'))).toBe(false);
});

test('--serve keeps the sites up until it is stopped, and says what a missing Chromium leaves out', async () => {
  const home = scratch();
  const tooEarly = await crawlctl(home, ['demo', '--redesign']);
  expect(tooEarly).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('where crawlctl demo --serve runs') });
  writeFiles(home, { 'data/.demo-redesign': '' });
  const server = crawlctl(home, ['demo', '--serve'], { env: NO_CHROMIUM });
  let output = '';
  server.stdout.on('data', (chunk) => {
    output += chunk;
  });
  await expect.poll(() => output).toContain('Ctrl-C');
  expect(output).toMatch(/guarded is left out: it needs Chromium/);
  const news = await fetch(/news +(http\S+)/.exec(output)[1]);
  expect(await news.text()).toContain('/articles/');
  const tea = await fetch(`${/shop +(http\S+)/.exec(output)[1]}/tea/assam-50-g`);
  expect(await tea.text(), 'an earlier redesign is forgotten').toContain('class="price"');
  expect((await fetch(/inbox +(http\S+)/.exec(output)[1])).status).toBe(400);
  server.kill('SIGINT');
  expect((await server).exitCode).toBe(0);
});
