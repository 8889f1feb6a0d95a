import { expect } from 'vitest';
import { testWith } from '../support/programs.js';
import { scratch } from '../support/scratch.js';
import { crawl } from './crawler-process.js';
import { links, site, spider, titles } from './sample-site.js';

testWith('chromium')('pages that a browser lands on by itself give one item each, within robots.txt', async () => {
  const jump = (path) => `<script>location.replace('${path}')</script>`;
  const answers = {
    '/robots.txt': 'User-agent: *\nDisallow: /item/private',
    '/': links(['/item/a', '/item/b', '/item/sly', '/item/0']),
    '/item/a': jump('/item/same'),
    '/item/b': { status: 302, headers: { location: '/item/same' } },
    '/item/sly': jump('/item/private'),
  };
  const shop = await site(0, (path) => answers[path]);

  const { items } = await crawl(scratch(), spider(shop.url, { BROWSER_ENABLED: true, MAX_PAGES_PER_SECOND: 20 }));

  expect(titles(items)).toEqual(['/item/0', '/item/same']);
  expect(shop.paths()).not.toContain('/item/private');
});
