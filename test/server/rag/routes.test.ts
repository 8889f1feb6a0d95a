import { expect, test } from 'vitest';
import { article, batch, site } from '../../app/batches/page-site.js';
import { scratch } from '../../support/scratch.js';
import { serve } from '../../support/server.js';

const pages = { '/otter': article('Otters', 'An otter swims.'), '/heron': article('Herons', 'A heron waits.') };

test('batch --api stores pages that can then be counted, listed and searched', async () => {
  const { urls } = await site(pages);
  const server = await serve(scratch(), { args: ['--allow-private'] });
  const flags = ['--api', server.url, '--tags', 'wildlife'];
  const report = await batch(scratch(), urls('/otter', '/heron', '/gone'), flags, { RAG_API_KEY: server.key });
  expect(report.counts).toMatchObject({ sent: 2, failed: 1 });

  const { data } = (await server.get('/api/v1/stats')).body;
  expect(data).toMatchObject({ total_pages: 2, top_tags: [{ tag: 'wildlife', count: 2 }] });
  expect((await server.get('/api/v1/memory?limit=1')).body.data.content).toHaveLength(1);
  expect((await server.get('/api/v1/memory?limit=1001')).status).toBe(400);
  const found = await server.post('/api/v1/search', { query: 'where does the otter live', limit: 5 });
  expect(found.body.data.results[0]).toMatchObject({ url: urls('/otter')[0], title: 'Otters', tags: 'wildlife' });
}, 90_000);

test('without --allow-private, a loopback page is not fetched', async () => {
  const { origin, requests } = await site(pages);
  const server = await serve(scratch());
  const { status, body } = await server.post('/api/v1/crawl/store', { url: `${origin}/otter` });
  expect([status, body, requests]).toEqual([200, { success: false, error: expect.stringContaining('private') }, []]);
  const { paths } = (await server.get('/api/openapi.json')).body;
  expect(Object.keys(paths)).toEqual(expect.arrayContaining(['/api/v1/search', '/api/1/crawlers/{id}/reindex']));
}, 90_000);
