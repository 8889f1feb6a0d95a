// The README's commands run as written, but a loopback site stands for news.example, and the server takes a free port.
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { root } from '../support/commands.js';
import { serve } from '../support/http-server.js';
import { testWith } from '../support/programs.js';
import { scratch } from '../support/scratch.js';
import { serve as startServer } from '../support/server.js';
import { codeBlocks, read } from './pages.js';

const [inClone, install, firstSteps, scrapyLine, night, ...untested] = codeBlocks('README.md', 'sh');

async function newsSite() {
  const { origin } = await serve(({ url }, response) => {
    response.writeHead(url === '/robots.txt' ? 404 : 200, { 'content-type': 'text/html' });
    response.end(
      url === '/'
        ? '<a href="/2026/03/04/bridge-opens-at-last">Read on</a>'
        : '<title>Bridge opens</title><article><p>The bridge opened today, after nine years of work.</p></article>',
    );
  });
  return origin;
}

async function shell(home: string, script: string) {
  expect(script).not.toMatch(/:\/\/(?!127\.0\.0\.1:)/);
  const env = { PATH: `${join(root, 'bin')}:${process.env.PATH}` };
  return (await execa('sh', ['-ec', script], { cwd: home, env, extendEnv: false, stdin: 'ignore' })).stdout;
}

test('the README names the real tarball and scripts, and has no commands but those tested here', () => {
  const { name, version, scripts } = JSON.parse(read('package.json'));
  expect(install).toContain(`${name}-${version}.tgz`);
  expect(inClone.match(/(?<=npm (run )?)(?!run)[\w:]+/g)).toEqual(['start', 'test', 'test:unit']);
  expect(Object.keys(scripts)).toEqual(expect.arrayContaining(['start', 'test', 'test:unit']));
  expect(untested).toEqual([]);
});

test('the first steps, a night and the morning after', async () => {
  const home = scratch();
  const first = await shell(home, firstSteps.replace('https://news.example', await newsSite()));
  expect(first).toContain('1 ok');
  expect(JSON.parse(first.split('\n').at(-1))).toMatchObject({ title: 'Bridge opens', spider_name: 'daily' });

  const [untilServe, serveFlags] = night.split(/^crawlctl serve(.*?) *(?:#.*)?\n$/m);
  expect(await shell(home, untilServe)).toContain('news: 1 healthy');
  const server = await startServer(home, { args: serveFlags.split(' ').slice(1), scheduler: true });
  expect((await server.get('/')).body).toContain('<script');
});

testWith('scrapy')('one line runs a Scrapy project', async () => {
  const home = scratch({
    'scrapy.cfg': '[settings]\ndefault = settings\n',
    'settings.py': 'SPIDER_MODULES = ["sites"]\nTELNETCONSOLE_ENABLED = False\n',
    'sites.py': `import scrapy
class Acme(scrapy.Spider):
    name = "acme"
    start_urls = ["${await newsSite()}"]
    def parse(self, response):
        yield {"link": response.css("a::text").get()}
`,
  });
  expect(await shell(home, scrapyLine)).toContain('1 ok; 1 item');
});
