import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { crawlctl } from '../support/commands.js';
import { fleet } from '../support/fleet.js';
import { testWith } from '../support/programs.js';
import { scratch, writeFiles } from '../support/scratch.js';
import { warcRecords } from '../support/warc.js';
import { crawl, spiderFolder, sql, startCrawler } from './crawler-process.js';
import { blog, COMMENTS, spiders } from './dynamic-site.js';
import { loginWith, membersSite, TOKEN } from './members-site.js';
import { itemPaths, links, site, spider, titles } from './sample-site.js';

const SIGNED_IN = { SESSION: 'members', SESSION_EXPIRED_SIGNAL: 'Iniciá sesión' };

function withLogin(login: object = loginWith(TOKEN)) {
  const folder = scratch({ 'members.json': login });
  return { folder, order: { shell: `export SCRAPAI_SESSIONS_DIR='${folder}'` } };
}

function filesHolding(folder: string, text: string) {
  const files = readdirSync(folder, { recursive: true }).map((file) => join(folder, file));
  return files.filter((file) => statSync(file).isFile() && readFileSync(file).includes(text));
}

test('an imported login signs a spider in, and shows nowhere but in its own private file', async () => {
  const seen = [];
  const other = await site(0, (_path, { headers }) => void seen.push(headers.cookie));
  const away = `${other.url.replace('127.0.0.1', 'localhost')}item/away`;
  const club = await membersSite((path) => (path === '/' ? links([...itemPaths(2), away, '/logout']) : undefined));
  const user = scratch({
    'cookies.txt': `#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t0\tmember\t${TOKEN}\n.mail.example\tTRUE\t/\tTRUE\t0\tid\tx\n`,
  });
  const definition = { ...spider(club.url, SIGNED_IN), allowed_domains: ['127.0.0.1', 'localhost'] };
  const f = fleet({ 'projects/p/spiders/s.json': definition });
  const options = { env: { HOME: user } };
  const ctl = async (...args) => (await crawlctl(f.home, args, { ...options, all: true })).all;

  const said = [
    await ctl('session', 'import', 'members', join(user, 'cookies.txt'), '--site', '127.0.0.1'),
    await ctl('session', 'list', '--json'),
    await ctl('test', 'p', 's', '/item/1', '--json'),
    (await f.run(['p'], { ...options, all: true })).all,
  ];
  expect(JSON.parse(said[1]).logins).toMatchObject([{ name: 'members', sites: ['127.0.0.1'], fault: null }]);
  expect(JSON.parse(said[2]).items).toMatchObject([{ title: '/item/1' }]);
  expect(titles(f.items('s'))).toEqual([...itemPaths(2), '/item/away']);
  expect(seen).toEqual([undefined, undefined]);
  expect(club.paths()).not.toContain('/logout');
  expect(statSync(join(user, '.scrapai/sessions/members.json')).mode & 0o777).toBe(0o600);
  expect(said.join()).not.toContain(TOKEN);
  expect(filesHolding(f.home, TOKEN)).toEqual([]);

  await ctl('session', 'remove', 'members');
  expect((await f.json(['p'], options)).jobs).toMatchObject([
    { reason: 'blocked', detail: expect.stringMatching(/no saved login.*crawlctl session login members/) },
  ]);
});

test.each(['api', 'form', 'comments'])(
  'the %s spider sends its login to its own site alone, and keeps no copy',
  async (kind) => {
    const shop = await blog();
    const other = await blog();
    const away = { ...COMMENTS, ajax_url: `http://localhost:${other.port}/comments` };
    const fields = kind === 'comments' ? { comments: COMMENTS, away } : undefined;
    const definition = spiders[kind](shop.url, { ...SIGNED_IN, ARCHIVE: true }, fields);
    const home = scratch();
    const result = await crawl(home, { ...definition, allowed_domains: ['127.0.0.1', 'localhost'] }, withLogin().order);
    const cookiesAt = ({ pages }) => [...new Set(pages().map(({ headers }) => headers.cookie))];
    expect([result.failure, cookiesAt(shop), cookiesAt(other)]).toEqual([
      null,
      [`member=${TOKEN}`],
      fields ? [undefined] : [],
    ]);
    expect(JSON.stringify([result, await warcRecords(`${spiderFolder(home)}/archive`)])).not.toContain(TOKEN);
    expect(filesHolding(home, TOKEN)).toEqual([]);
  },
);

test('the signal is found in JSON that escapes its letters', async () => {
  const body = String.raw`[{"id": 1, "text": "Inici\u00e1\nsesi\u00F3n"}]`;
  const shop = await blog(({ pathname }) => pathname === '/comments' && { body });
  const { failure } = await crawl(scratch(), spiders.comments(shop.url, SIGNED_IN), withLogin().order);
  expect(failure).toEqual({
    reason: 'blocked',
    detail: expect.stringContaining('/comments shows SESSION_EXPIRED_SIGNAL'),
  });
});

test('a login that expires blocks the crawl, which goes on with a new one and has each item once', async () => {
  const club = await membersSite((path) => {
    if (path === '/item/2') club.state.token = 'another';
  });
  const [home, { folder, order }] = [scratch(), withLogin()];
  const definition = spider(club.url, { ...SIGNED_IN, CONCURRENT_REQUESTS: 1, DOWNLOAD_DELAY: 0.15 });
  expect(await crawl(home, definition, order)).toMatchObject({
    output: null,
    failure: {
      reason: 'blocked',
      detail: expect.stringMatching(/expired: .*item\/3 .*crawlctl session login members/),
    },
  });
  writeFiles(folder, { 'members.json': loginWith('another') });
  const { items, stdout } = await crawl(home, definition, order);
  expect([titles(items), stdout]).toEqual([itemPaths(6), expect.stringMatching(/^resuming after [1-9]/)]);
});

test.each([
  [{ status: 401 }, /answered HTTP 401/],
  [{ status: 302, headers: { location: '/login' } }, /leads to a sign-in page/],
  [{ status: 403 }, /If its login has expired/],
])('without a signal, a start page that answers %j blocks the crawl with the remedy', async (wall, detail) => {
  const club = await membersSite();
  club.state.wall = wall;
  const { failure } = await crawl(
    scratch(),
    spider(club.url, { SESSION: 'members' }),
    withLogin(loginWith('old')).order,
  );
  expect(failure).toEqual({ reason: 'blocked', detail: expect.stringMatching(detail) });
  expect(failure.detail).toContain('crawlctl session login members');
});

test.each([
  ['an ordinary cookie', {}, 1],
  ['a renewed login, which the checkpoint does not show,', { SESSION: 'members' }, 0],
])('%s survives a SIGKILL, and goes when the crawl ends', async (_name, settings, showing) => {
  let hangs = true;
  const shop = await site(3, (path, { headers }) => {
    if (path === '/') return { headers: { 'set-cookie': 'member=renewed-7f3a' }, body: links(itemPaths(3)) };
    if (path === '/item/2' && hangs) return new Promise(() => {});
    return headers.cookie === 'member=renewed-7f3a' ? undefined : { status: 403 };
  });
  const [home, { order }, definition] = [scratch(), withLogin(), spider(shop.url, settings)];
  const first = startCrawler(home, definition, order);
  await expect.poll(() => first.reports.at(-1)?.counts.items).toBe(2);
  await first.stop('SIGKILL');
  expect(Math.min(filesHolding(home, 'renewed-7f3a').length, 1)).toBe(showing);
  hangs = false;
  expect(titles((await crawl(home, definition, order)).items)).toEqual(itemPaths(3));
  expect(sql(home, 'SELECT * FROM cookies')).toEqual([]);
});

testWith('chromium')('session login saves what the browser holds, and a browser spider gets all of it', async () => {
  let hasStored = false;
  const club = await site(0, (path, { headers }) => {
    hasStored ||= path === '/stored';
    const script = `<script>localStorage.pass = 'gold'; fetch('/stored')</script>`;
    if (path === '/login') return { headers: { 'set-cookie': `member=${TOKEN}; HttpOnly` }, body: script };
    const body = `<h1></h1><script>document.querySelector('h1').append(localStorage.pass)</script>`;
    if (headers.cookie === `member=${TOKEN}`) return { headers: { 'set-cookie': `member=${TOKEN}` }, body };
  });
  const { home } = fleet({
    'projects/p/spiders/s.json': spider(`${club.url}item/1`, { SESSION: 'members', BROWSER_ENABLED: true }),
    // No display is needed, and the browser's own requests have no way out.
    browser: '#!/bin/sh\nexec chromium --headless "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1" "$@"\n',
  });
  const env = { HOME: scratch() };
  const signingIn = crawlctl(home, ['session', 'login', 'members', `${club.url}login`], {
    stdin: 'pipe',
    env: { ...env, CHROMIUM_PATH: join(home, 'browser') },
  });
  await expect.poll(() => hasStored, { timeout: 60_000 }).toBe(true);
  signingIn.stdin.write('\n');
  expect((await signingIn).stdout).toContain('Saved 1 cookie for 127.0.0.1');

  const { stdout } = await crawlctl(home, ['test', 'p', 's', '--json'], { env });
  expect(JSON.parse(stdout).items).toMatchObject([{ title: 'gold' }]);
  expect(stdout).not.toContain(TOKEN);
});
