import {
  appendFileSync,
  chmodSync,
  lstatSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openSqlite } from '../../src/machine/sqlite-driver.js';
import { blog } from '../crawl/preset/blog.js';
import { site, spider, titles } from '../crawl/sample-site.js';
import { crawlctl } from '../support/commands.js';
import { fleet } from '../support/fleet.js';
import { scrapaiSql } from '../support/scrapai-database.js';
import { serve } from '../support/server.js';

const at = (name: string, rest = 'definition') => `/api/v1/projects/p/spiders/${name}/${rest}`;
const PRIVATE = { args: ['--allow-private'] };
const SECRET = 'sesame-0451-open';

test('a broken file is mended, tested and saved in its own form, and its secret goes only to its site', async () => {
  const echo = (path, request) => (path === '/item/0' ? `<h1>${request.headers['x-shop']}</h1>` : undefined);
  const [shop, other] = await Promise.all([site(2, echo), site(1)]);
  const sound =
    `\ufeff${JSON.stringify(spider(shop.url, { DEFAULT_REQUEST_HEADERS: { 'X-Shop': SECRET } }), null, '\t')}\n`.replaceAll(
      '\n',
      '\r\n',
    );
  const f = fleet({
    'kept/s.json': sound.replace('"s",', '"s"').replace('h1::text', 'h1['),
    'projects/p/project.json': {},
    'projects/p/spiders/.keep': '',
  });
  const [link, real] = [join(f.home, 'projects/p/spiders/s.json'), join(f.home, 'kept/s.json')];
  symlinkSync(real, link);
  chmodSync(real, 0o640);
  const { get, post } = await serve(f.home, PRIVATE);

  const { body: read } = await get(at('s'));
  expect(JSON.stringify(read)).not.toContain(SECRET);
  expect(read.problems.map(({ line, path }) => `${line} ${path}`)).toEqual([
    '3 ',
    '19 callbacks.item.extract.title.css',
  ]);
  const { version } = read;
  const faulty = await post(at('s'), { text: read.text, version });
  expect([faulty.status, faulty.body.error.errors.length]).toEqual([400, 2]);

  const text = read.text.replace('"s"', '"s",').replace('h1[', 'h1::text');
  expect((await post(at('s', 'definition/test'), { text })).body).toEqual({ problems: [], warnings: [] });
  expect(titles((await post(at('s', 'test'), { text, url: '/item/0' })).body.items)).toEqual(['***']);
  expect(shop.pages()[0].headers['x-shop']).toBe(SECRET);
  for (const refused of [text.replace(shop.url, other.url), text.replace('{', '{ "command": "touch ran",')]) {
    expect((await post(at('s', 'test'), { text: refused })).status).toBe(403);
    expect((await post(at('s', 'archive/test'), { text: refused })).status).toBe(403);
    expect((await post(at('s'), { text: refused, version })).status).toBe(403);
  }
  expect(other.requests).toEqual([]);

  const answers = await Promise.all([post(at('s'), { text, version }), post(at('s'), { text, version })]);
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 409]);
  expect(readFileSync(real, 'utf8')).toBe(sound);
  expect([lstatSync(link).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([true, 0o640]);
  expect((await get('/api/v1/projects/p/spiders/s')).body.spider.state).toBe('new');

  // Only the secret changes, so the text that a caller sees stays the same.
  const saved = answers.find(({ status }) => status === 200).body;
  f.write({ 'kept/s.json': sound.replace(SECRET, 'sesame-0451-shut') });
  const late = await post(at('s'), { text: text.replace('h1', 'h2'), version: saved.version });
  expect([late.status, late.body.error.code]).toEqual([409, 'conflict']);
  expect(readFileSync(real, 'utf8')).toContain('h1::text');
  expect((await post(at('s'), { text: ' '.repeat(600_000), version })).body.error.message).toContain('256 KB');
});

test('a text is tested on the archive with no request, and a record that is being written is left alone', async () => {
  const shop = await site(3, (path) =>
    path.startsWith('/item/') ? `<h1>${path}</h1><b>£${path.at(-1)}</b>` : undefined,
  );
  const news = await blog(2);
  const settings = { ARCHIVE: true, DOWNLOAD_DELAY: 0 };
  const f = fleet({
    'projects/p/spiders/news.json': { preset: 'articles', start_urls: [news.url], settings },
    'projects/p/spiders/s.json': spider(shop.url, { ARCHIVE: true }),
    'projects/p/spiders/t.json': spider(shop.url, {}, 't'),
  });
  const [{ get, post }] = await Promise.all([serve(f.home), f.run(['p', 's', 'news'])]);
  const folder = join(f.home, 'data/p/s/archive');
  const warc = join(
    folder,
    readdirSync(folder).find((name) => name.endsWith('.gz')),
  );
  appendFileSync(warc, readFileSync(warc).subarray(0, 40));
  const [size, asked] = [statSync(warc).size, shop.requests.length];

  const { body: read } = await get(at('s'));
  const text = read.text.replace('h1::text', 'b::text');
  const { body: sample } = await post(at('s', 'archive/test'), { text });
  expect([read.hasArchive, sample.passedOver]).toEqual([true, 1]);
  expect(titles(sample.pages.flatMap(({ items }) => items))).toEqual(['£0', '£1', '£2']);
  expect((await post(at('s', 'archive/test'), { limit: 1 })).body.pages).toHaveLength(1);
  expect(titles((await post(at('s', 'test'), { text, archive: true, url: '/item/1' })).body.items)).toEqual(['£1']);
  expect((await post(at('s', 'test'), { archive: true, url: '/item/9' })).body.errors).toEqual([
    'it is not in the archive',
  ]);
  const { pages } = (await post(at('news', 'archive/test'))).body;
  expect(titles(pages.flatMap(({ items }) => items))).toEqual(titles(news.posts));
  expect(pages.flatMap(({ errors }) => errors)).toEqual([]);
  expect((await post(at('t', 'archive/test'))).body.error.message).toContain('has no archive');
  // Without --allow-private, a text reaches no more than the saved definition does.
  expect((await post(at('s', 'test'), { text })).body.errors[0]).toContain('private address');
  expect([statSync(warc).size, shop.requests.length]).toEqual([size, asked]);
  expect(titles(f.items('s'))).toEqual(['/item/0', '/item/1', '/item/2']);
});

test('a site is previewed and added only where the limits allow it', async () => {
  const held = [];
  const [news, slow] = await Promise.all([blog(3), site(0, () => new Promise((resolve) => held.push(resolve)))]);
  const f = fleet({
    'projects/p/project.json': { settings: { DOWNLOAD_DELAY: 0 } },
    'projects/keyed/project.json': { settings: { DEFAULT_REQUEST_HEADERS: { 'X-Shop': SECRET } } },
    'projects/own/project.json': { command: './job {}' },
  });
  const [open, guarded] = await Promise.all([serve(f.home, PRIVATE), serve(f.home)]);
  const sites = (project: string, rest = '') => `/api/v1/projects/${project}/sites${rest}`;
  const { url } = news;
  for (const rest of ['/test', '']) {
    const said = async (server, project, body) => {
      const answer = await server.post(sites(project, rest), body);
      return `${answer.status} ${answer.body.error?.message}`;
    };
    expect(await said(guarded, 'p', { url })).toMatch(/^403 .*private address.*--allow-private/);
    expect(await said(open, 'keyed', { url })).toMatch(/^403 .*secret header x-shop; add it to another project/);
    expect(await said(open, 'own', { url })).toMatch(/^409 .*run its command/);
    expect(await said(open, 'p', { url: `${url}?q=\${HOME}` })).toMatch(/^403 .*names a variable/);
    expect(await said(open, 'p', { url: 'no address' })).toMatch(/^400 .*not a web address/);
    expect(await said(open, 'p', { url, name: '../s' })).toMatch(/^400 body.name/);
  }
  expect(news.requests).toEqual([]);

  const { body: preview } = await open.post(sites('p', '/test'), { url, name: 's' });
  expect([preview.articles.length, preview.isTaken, f.has('projects/p/spiders')]).toEqual([3, false, false]);
  expect((await open.post(sites('p'), { url, name: 's' })).body.file).toBe('projects/p/spiders/s.json');
  expect((await open.post(sites('p'), { url: slow.url, name: 's' })).status).toBe(409);
  expect(JSON.parse(f.read('projects/p/spiders/s.json'))).toEqual({ preset: 'articles', start_urls: [url] });

  const waiting = [1, 2, 3, 4].map(() => open.post(sites('p', '/test'), { url: slow.url }));
  await expect.poll(() => held.length).toBe(4);
  expect((await open.post(sites('p', '/test'), { url })).body.error.code).toBe('busy');
  slow.server.close();
  slow.server.closeAllConnections();
  await Promise.all(waiting);
});

test('a spider without a file says where it is defined, and a copy is mended by its name', async () => {
  const app = await site(0);
  const own = { command: './job {}' };
  const f = fleet({
    'imported.json': { name: 'imported', ...own },
    'projects/p/spiders/gone.json': own,
    'projects/p/spiders/s.json': {
      name: 's',
      ...own,
      deliver: { name: 'app', to: app.url, headers: { 'X-App': SECRET } },
    },
    'projects/p/spiders/copy.json': Buffer.from(`\ufeff{\r\n"name": "s", "command": "./job {}" }`, 'utf16le'),
    'projects/p/spiders/latin.json': Buffer.from('{ "description": "caf\xe9" }', 'latin1'),
  });
  openSqlite(join(f.home, 'scrapai.db'))
    .exec(scrapaiSql([{ name: 'paper', project: 'p' }]))
    .close();
  await crawlctl(f.home, ['import', 'p', 'imported.json']);
  await f.run(['p', 'bare', '--exec', './job {}']);
  await f.run(['p', 'paper', '--from', 'scrapai.db', '--exec', './job {}']);
  rmSync(join(f.home, 'projects/p/spiders/gone.json'));
  const { get, post } = await serve(f.home);
  for (const [name, source, note] of [
    ['imported', 'imported', 'crawlctl set p imported'],
    ['gone', 'removed', 'write projects/p/spiders/gone.json'],
    ['bare', 'name', 'only a name'],
    ['paper', 'scrapai', 'edit it in ScrapAI'],
    ['latin', 'file', 'save it as UTF-8'],
  ]) {
    expect((await get(at(name))).body).toMatchObject({ source, text: null, note: expect.stringContaining(note) });
    expect((await post(at(name), { text: '{}', version: '' })).status).toBe(409);
  }
  expect((await get(at('nobody'))).status).toBe(404);
  expect((await get(at('s', ''))).body.definition.deliver[0].headers).toEqual({ 'X-App': '***' });

  const { text, version, problems } = (await get(at('copy'))).body;
  expect(problems).toMatchObject([{ line: 2, message: expect.stringContaining('must be "copy"') }]);
  f.write({ 'projects/p/project.json': '{' });
  const mended = { text: text.replace('"s"', '"copy"'), version };
  expect((await post(at('copy'), mended)).body.error.message).toContain('project.json');
  f.write({ 'projects/p/project.json': {} });
  expect((await post(at('copy'), mended)).body.problems).toEqual([]);
  expect(readFileSync(join(f.home, 'projects/p/spiders/copy.json'), 'utf16le')).toMatch(/^\ufeff\{\r\n"name": "copy"/);
});
