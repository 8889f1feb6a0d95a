import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pastedSections } from '../../src/spiders/pasted-sections.js';
import { blog, pathsOf } from '../crawl/preset/blog.js';
import { crawlctl, parallelCrawl } from '../support/commands.js';
import { scratch } from '../support/scratch.js';

const FAST = { 'projects/news/project.json': { settings: { DOWNLOAD_DELAY: 0 } } };
const fileOf = (home: string, name: string) =>
  JSON.parse(readFileSync(join(home, `projects/news/spiders/${name}.json`), 'utf8'));

test('a preview shows the sources, articles and what was passed over, and adds nothing', async () => {
  const [news, home] = [await blog(4), scratch(FAST)];
  const { stdout, exitCode } = await crawlctl(home, ['add', 'news', news.url, '--preview', '--json']);
  const [{ sources, articles, passedOver }] = JSON.parse(stdout).sites;
  expect(exitCode).toBe(0);
  expect(sources).toEqual([
    { url: `${news.url}stream`, entries: 2, error: null },
    { url: `${news.url}map.xml`, entries: 4, error: null },
  ]);
  expect(pathsOf(articles)).toEqual(pathsOf(news.posts));
  expect(passedOver).toContainEqual({
    reason: expect.stringContaining('static page'),
    count: 1,
    urls: [`${news.url}about/`],
  });
  expect(existsSync(join(home, 'projects/news/spiders'))).toBe(false);
});

test('add writes the preset alone, and test and inspect say why a page is or is not an article', async () => {
  const [news, home] = [await blog(2), scratch(FAST)];
  await crawlctl(home, ['add', 'news', news.url, '--name', 'a']);
  expect(fileOf(home, 'a')).toEqual({ preset: 'articles', start_urls: [news.url] });
  expect(news.asked()).toEqual([]);
  const { stdout } = await crawlctl(home, ['test', 'news', 'a', '/latest-news/']);
  expect(stdout).toMatch(/Page +not an article: it is a listing[\s\S]*followed by preset/);
  await parallelCrawl(home, ['news']);
  expect((await crawlctl(home, ['inspect', 'news', 'a', '/story-2/'])).stdout).toContain(
    'an article: it has a date, and a feed lists it',
  );
});

test('one command moves the files that add used to write, and keeps what the operator added', async () => {
  const url = 'https://www.news.example/';
  const old = {
    allowed_domains: ['news.example'],
    start_urls: [url],
    sections: pastedSections(new URL(url)),
    settings: { DELTAFETCH_ENABLED: true },
  };
  const edited = { ...old, sections: old.sections.slice(1) };
  const home = scratch({
    'projects/news/spiders/plain.json': old,
    'projects/news/spiders/slow.json': { ...old, tags: ['uk'], settings: { ...old.settings, DOWNLOAD_DELAY: 5 } },
    'projects/news/spiders/edited.json': edited,
  });
  expect((await crawlctl(home, ['preset', 'news'])).stdout).toMatch(
    /Moved 2 spiders.*plain, slow\nLeft 1 spider.*edited/,
  );
  expect(fileOf(home, 'plain')).toEqual({ preset: 'articles', start_urls: [url] });
  expect(fileOf(home, 'slow')).toEqual({
    preset: 'articles',
    start_urls: [url],
    tags: ['uk'],
    settings: { DOWNLOAD_DELAY: 5 },
  });
  expect(fileOf(home, 'edited')).toEqual(edited);
});
