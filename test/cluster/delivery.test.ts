import { text } from 'node:stream/consumers';
import { expect } from 'vitest';
import { told } from '../app/delivery/published.js';
import { frontPage, newsSite, newsSpider, stories } from '../crawl/news-site.js';
import { fleet } from '../support/fleet.js';
import { serve } from '../support/http-server.js';
import { testWithPostgres } from '../support/postgres.js';
import { clusters } from './cluster.js';

const cluster = clusters();

testWithPostgres('what a worker crawled is delivered once, night after night', async () => {
  const { worker, flags } = await cluster();
  await worker('w');
  const arrived = [];
  const { origin } = await serve(async (request, response) => {
    arrived.push(...JSON.parse(await text(request)).changes);
    response.end();
  });
  const pages = frontPage(stories('a', 'b'));
  const deliver = [{ name: 'app', to: origin }];
  const definition = newsSpider((await newsSite(pages)).url, { deliver }, { DELTAFETCH_ENABLED: false });
  const f = fleet({ 'projects/p/spiders/s.json': definition });
  await f.run(['p', ...flags]);
  Object.assign(pages, stories('c'), { '/': ['/news/a', '/news/c'] });
  expect((await f.json(['p', ...flags])).jobs).toMatchObject([{ outcome: 'ok', warnings: [] }]);
  expect(told(arrived)).toEqual(['new a', 'new b', 'gone b', 'new c']);
});
