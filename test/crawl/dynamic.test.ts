import { expect, test } from 'vitest';
import { crawlctl } from '../support/commands.js';
import { fleet } from '../support/fleet.js';
import { testWith } from '../support/programs.js';
import { scratch } from '../support/scratch.js';
import { crawl, sql, startCrawler } from './crawler-process.js';
import { blog, COMMENTS, json, spiders } from './dynamic-site.js';
import { range, rateOf, site, spider, titles } from './sample-site.js';

const INCREMENTAL = { DELTAFETCH_ENABLED: true };
const numbered = (word, count) => range(count).map((at) => `${word} ${at}`);
const warningsOf = (result) => JSON.stringify(result.warnings ?? []);

/** Kills the crawler while the site sits on one request and the rest is saved, then lets the crawl finish. */
async function killedAt(isStuck, spiderFor, saved) {
  const home = scratch();
  const stuck = { now: true, count: 0 };
  const shop = await blog((url, form) => stuck.now && isStuck(url, form) && new Promise(() => stuck.count++));
  const crawler = startCrawler(home, spiderFor(shop.url));
  await expect.poll(() => stuck.count, { timeout: 60_000 }).toBe(1);
  await expect.poll(() => crawler.reports.at(-1)?.counts?.items).toBe(saved);
  await crawler.stop('SIGKILL');
  stuck.now = false;
  shop.requests.length = 0;
  return { shop, resume: () => crawl(home, spiderFor(shop.url)) };
}

test('after SIGKILL a JSON list goes on, and an entry that has slid to the next page comes once', async () => {
  const { shop, resume } = await killedAt((_, form) => form.get('page') === '2', spiders.api, 3);
  shop.state.posts.unshift({ id: 99, title: 'late' });
  const { items, counts } = await resume();
  expect(titles(items)).toEqual(numbered('post', 7));
  expect(items[0].url).toBe(`${shop.url}posts#entry=0`);
  expect(counts).toMatchObject({ pages: 3, succeeded: 3, items: 7 });
  expect(shop.pages()[0].headers.accept).toMatch(/^application\/json/);
});

test('an incremental spider publishes the entries that are new, wherever they stand', async () => {
  const shop = await blog();
  const f = fleet({ 'projects/p/spiders/s.json': spiders.api(shop.url, INCREMENTAL) });
  const night = async (keys = {}) => {
    const result = await crawl(f.home, { ...spiders.api(shop.url, INCREMENTAL), ...keys });
    expect([result.failure, warningsOf(result)]).toEqual([null, '[]']);
    return titles(result.items);
  };
  expect(await night()).toHaveLength(7);
  expect(await night()).toEqual([]);
  shop.state.posts.unshift({ id: 10, title: 'first 1' });
  shop.state.posts.push({ id: 11, title: 'last 1' }, { id: 12, title: '' });
  shop.state.posts[3].title = 'edited 1';
  expect(await night()).toEqual(['first 1', 'last 1']);
  shop.state.posts.at(-1).title = 'filled in 1';
  expect(await night({ revisit: '3d' })).toEqual(['edited 1', 'filled in 1']);
  await crawlctl(f.home, ['forget', 'p', 's', '--url', `${shop.url}posts#entry=5`]);
  expect(await night()).toEqual(['post 5']);
  const inspected = await crawlctl(f.home, ['inspect', 'p', 's', `${shop.url}posts#entry=5`, '--json']);
  expect(JSON.parse(inspected.stdout).items).toMatchObject([{ title: 'post 5' }]);
  const all = (await crawlctl(f.home, ['export', 'p', 's', '--all'])).stdout.trim().split('\n');
  expect(all).toHaveLength(10);
  expect(new Set(shop.paths().map((path) => path.split('?')[0]))).toEqual(new Set(['/posts']));
});

test('endless, broken and deeply nested JSON each cost one list, with the reason on record', async () => {
  const home = scratch();
  const shop = await blog(({ pathname }, form) => {
    const page = Number(form.get('page') ?? 1);
    const next = { link: `<${pathname}?page=${page + 1}>; rel=next` };
    if (pathname === '/endless') return json([{ id: 1, title: 'again' }], next);
    if (pathname === '/broken') return page === 1 ? json([{ id: 1, title: 'half' }], next) : { status: 500 };
    return pathname === '/deep' && { body: '['.repeat(100_000) };
  });
  const start_urls = ['posts', 'endless', 'broken', 'deep'].map((path) => shop.url + path);
  const result = await crawl(home, { ...spiders.api(shop.url), start_urls });
  expect(titles(result.items)).toEqual(['again', 'half', ...numbered('post', 7)]);
  expect(shop.paths().filter((path) => path.startsWith('/endless'))).toHaveLength(10);
  const reasons = JSON.stringify(sql(home, 'SELECT url, reason FROM pages WHERE reason IS NOT NULL'));
  expect(reasons).toMatch(/endless\?page=10","reason":"paging ends here/);
  expect(reasons).toContain('the JSON is nested more than 200 deep');
  expect(warningsOf(result)).toMatch(/1 paged list could not be read to the end \(HTTP 500.*broken\?page=2/);
});

test('an entry with an address of its own can be inspected and forgotten by that address', async () => {
  const shop = await blog(
    ({ pathname }) => pathname === '/posts' && json([1, 2].map((id) => ({ id, url: `/p/${id}` }))),
  );
  const definition = { ...spiders.api(shop.url, INCREMENTAL), sections: [{ json: {} }] };
  const { home } = fleet({ 'projects/p/spiders/s.json': definition });
  await crawl(home, definition);
  const inspected = await crawlctl(home, ['inspect', 'p', 's', '/p/2', '--json']);
  expect(JSON.parse(inspected.stdout).items).toMatchObject([{ id: 2, url: `${shop.url}p/2` }]);
  await crawlctl(home, ['forget', 'p', 's', '--url', '/p/2']);
  expect((await crawl(home, definition)).items).toMatchObject([{ id: 2 }]);
  expect(shop.paths()).toEqual(['/posts', '/posts']);
});

test('entries whose ids only count the rows of their page are all kept', async () => {
  const shop = await blog();
  for (const post of shop.state.posts) post.id %= 3;
  expect(titles((await crawl(scratch(), spiders.api(shop.url))).items)).toEqual(numbered('post', 7));
});

test('a spider that meets JSON without a section for it is told what to add', async () => {
  const shop = await site(0, (path) => (path === '/' ? json([{ id: 1 }]) : undefined));
  const { failure } = await crawl(scratch(), spider(shop.url));
  expect(failure.detail).toMatch(
    /^read 1 page and found no item \(.*the answer is JSON; give it a section with "json"/,
  );
});

test('after SIGKILL each form of a POST template gives its item once, and is then remembered', async () => {
  const spiderFor = (url) => spiders.form(url, INCREMENTAL);
  const { shop, resume } = await killedAt((_, form) => form.get('q') === 'é 4', spiderFor, 5);
  const { items } = await resume();
  expect(titles(items)).toEqual(numbered('found é', 6));
  expect(items[0].url).toMatch(/search#form=\w{12}&q=%C3%A9\+0$/);
  expect(shop.state.forms.slice(6)).toEqual(['/search q=%C3%A9+4&key=secret']);
  expect((await resume()).items).toEqual([]);
  expect(shop.state.forms).toHaveLength(7);
});

test('a form is sent again after a 307, not after a 303, and never against robots.txt', async () => {
  const shop = await blog(({ pathname }, form) => {
    if (pathname === '/robots.txt') return 'User-agent: *\nDisallow: /private';
    const [status, location] = { 'é 0': [303, '/item/0'], 'é 1': [307, '/private'] }[form.get('q')] ?? [307, '/search'];
    return pathname === '/old' && { status, headers: { location } };
  });
  const { items } = await crawl(scratch(), spiders.form(shop.url, {}, `${shop.url}old`));
  expect(titles(items)).toEqual([...numbered('found é', 6).slice(2), 'item 0']);
  expect(shop.state.forms.filter((form) => !/^\/(old|search) /.test(form))).toEqual([]);
});

test('after SIGKILL each page has its whole thread of comments, fetched at the rate of any request', async () => {
  const spiderFor = (url) => spiders.comments(url, { MAX_PAGES_PER_SECOND: 10 });
  const isStuck = (_, form) => form.get('post') === '1' && form.get('page') === '2';
  const { shop, resume } = await killedAt(isStuck, spiderFor, 2);
  const { items } = await resume();
  expect(titles(items)).toEqual(numbered('item', 3));
  expect(items[1].comments).toMatchObject([
    { text: '1.0', replies: [{ text: '1.1', replies: [] }] },
    { text: '1.2', replies: [{ text: '1.3' }] },
  ]);
  expect(shop.paths()).toEqual(['/item/1', ...[1, 2, 3].map((page) => `/comments?post=1&per_page=2&page=${page}`)]);
  expect(rateOf(shop.pages())).toBeLessThan(15);
});

test('each kind of answer fills its field, and one that cannot be had is null with the reason', async () => {
  const other = await site(0);
  const shop = await blog(({ pathname }, form) => {
    if (pathname === '/robots.txt') return 'User-agent: *\nDisallow: /private';
    if (pathname === '/html') return json({ data: { list: `<p>${form.get('post')}</p><p>more</p>` } });
    if (pathname === '/same') return json([{ id: 1 }, { id: 2 }]);
    return pathname.startsWith('/votes/') && json({ stats: [{ up: pathname.slice(7) }] });
  });
  const { post_id_css, post_id_regex, type, ajax_data } = COMMENTS;
  const base = { post_id_css, post_id_regex, type, ajax_data };
  const fields = {
    html: {
      ...base,
      ajax_url: '/html',
      response_json_field: 'data.list',
      selector: 'p',
      extract: { t: { css: '::text' } },
    },
    votes: {
      ...base,
      ajax_url: '/votes/{post_id}',
      response_type: 'json_object',
      extract: { up: { json_path: 'stats.0.up' } },
    },
    same: { ...COMMENTS, ajax_url: '/same' },
    forbidden: { ...COMMENTS, ajax_url: '/private' },
    guarded: { ...COMMENTS, ajax_url: `http://localhost:${other.port}/` },
  };
  const { items, stdout } = await crawl(scratch(), spiders.comments(shop.url, {}, fields));
  expect(items[2]).toMatchObject({
    html: [{ t: '2' }, { t: 'more' }],
    votes: { up: '2' },
    forbidden: null,
    guarded: null,
  });
  expect(items[2].same).toHaveLength(2);
  expect(shop.state.forms).toContain('/html post=2');
  expect(stdout).toMatch(
    /forbidden was not fetched: robots.txt forbids \/private; guarded was not fetched: .*private address/,
  );
  expect(other.requests).toEqual([]);
});

test('an incremental spider comes back to a page whose comments were down', async () => {
  const home = scratch();
  let isDown = true;
  const shop = await blog((_, form) => isDown && form.get('post') === '1' && { status: 503 });
  expect(titles((await crawl(home, spiders.comments(shop.url, INCREMENTAL))).items)).toEqual(['item 0', 'item 2']);
  isDown = false;
  expect((await crawl(home, spiders.comments(shop.url, INCREMENTAL))).items).toMatchObject([{ comments: [{}, {}] }]);
});

testWith('chromium')('after SIGKILL a listing is clicked through again, and each article comes once', async () => {
  const { shop, resume } = await killedAt((url) => url.search === '?page=3', spiders.listing, 4);
  const { items } = await resume();
  expect(titles(items)).toEqual(['1a', '1b', '2a', '2b', '3a', '3b'].map((name) => `Story ${name}`));
  expect(
    shop
      .paths()
      .filter((path) => path.startsWith('/story'))
      .sort(),
  ).toEqual(['/story/3a', '/story/3b']);
});

testWith('chromium')('a Next button that never ends stops at max_pages, or where robots.txt forbids', async () => {
  const shop = await blog(({ pathname }) => pathname === '/robots.txt' && 'User-agent: *\nDisallow: /cards?page=3');
  shop.state.listingPages = Number.POSITIVE_INFINITY;
  const capped = await crawl(scratch(), spiders.listing(shop.url, {}, { max_pages: 2 }));
  expect(capped.stdout).toContain('it still has a Next button after 2 pages');
  expect([capped.items.length, warningsOf(capped)]).toEqual([4, '[]']);
  const forbidden = await crawl(scratch(), spiders.listing(shop.url));
  expect(warningsOf(forbidden)).toContain('page 3 did not load: robots.txt forbids /cards');
  expect(shop.paths()).not.toContain('/cards?page=3');
});

testWith('chromium')('crawlctl test makes each kind of request as a crawl would', async () => {
  const { url } = await blog();
  const files = Object.entries(spiders).map(([name, make]) => [
    `projects/p/spiders/${name}.json`,
    { ...make(url), name },
  ]);
  const { home } = fleet(Object.fromEntries(files));
  const tested = async (name) => JSON.parse((await crawlctl(home, ['test', 'p', name, '--json'])).stdout);
  expect(await tested('api')).toMatchObject({
    items: [{ title: 'post 0' }, {}, {}],
    links: [{ url: `${url}posts?page=2`, followed: true }],
  });
  expect((await tested('form')).items).toMatchObject([{ title: 'found é 0' }]);
  expect((await tested('comments')).items[0].comments).toHaveLength(2);
  expect(await tested('listing')).toMatchObject({ linkCounts: { found: 6, followed: 6 }, errors: [] });
});
