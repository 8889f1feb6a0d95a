import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { crawlctl } from '../../support/commands.js';
import { EMBEDDINGS_KEY, embeddingsServer } from '../../support/embeddings-server.js';
import { scratch } from '../../support/scratch.js';
import { serve } from '../../support/server.js';
import { notes, published, STORIES } from './stories.js';

const never = new Promise(() => {});

test('a search that is killed continues where it stopped, and only --semantic uses the endpoint', async () => {
  const endpoint = await embeddingsServer();
  const settings = Object.entries(endpoint.env).map(([name, value]) => `${name}=${value}\n`);
  const home = scratch({ ...published('2020-01-01', [...notes(97), ...STORIES]), '.env': settings.join('') });
  const folder = join(home, 'data/news/@pages');
  expect((await crawlctl(home, ['search', 'cars'])).stdout).toBe('No page matches.');
  expect([endpoint.requests, existsSync(join(folder, 'vectors.db'))]).toEqual([[], false]);

  const killed = crawlctl(home, ['search', '--semantic', 'cars']);
  endpoint.rules.intercept = () => endpoint.passages().length === 64 && killed.kill('SIGKILL') && never;
  expect((await killed).signal).toBe('SIGKILL');
  endpoint.rules.intercept = () => undefined;
  const { stdout, stderr } = await crawlctl(home, ['search', '--semantic', 'cars', '--json', '--limit', '1']);
  expect([JSON.parse(stdout), stderr]).toMatchObject([{ results: [{ title: 'Motors' }], warnings: [] }, '']);
  expect([endpoint.passages().length, new Set(endpoint.passages()).size]).toEqual([100, 100]);
  expect(readdirSync(folder).filter((name) => readFileSync(join(folder, name)).includes(EMBEDDINGS_KEY))).toEqual([]);
}, 90_000);

test('the search route ranks by meaning, goes by words while the endpoint fails, and does not delay a stop', async () => {
  const endpoint = await embeddingsServer();
  const server = await serve(scratch(published('2020-01-01', STORIES)), { env: endpoint.env });
  const search = async (query: string) => (await server.post('/api/v1/search', { query, limit: 1 })).body.data;
  expect(await search('cars')).toMatchObject({
    results: [{ title: 'Motors', content: 'An automobile costs more now.' }],
    semantic: true,
    warnings: [],
  });

  endpoint.rules.intercept = () => [403, { error: { message: `${EMBEDDINGS_KEY} is revoked` } }];
  const warning = expect.stringMatching(/by words alone.*403 \(\*\*\* is revoked\)/);
  expect(await search('puppy')).toMatchObject({ results: [{ title: 'Pets' }], semantic: false, warnings: [warning] });
  await expect.poll(server.said).toEqual(warning);

  endpoint.rules.intercept = () => never;
  const asked = endpoint.requests.length;
  const unanswered = search('cars').catch(() => {});
  await expect.poll(() => endpoint.requests.length).toBe(asked + 1);
  void server.stop();
  await expect.poll(() => server.child.exitCode).toBe(0);
  await unanswered;
  expect(server.said()).not.toContain(EMBEDDINGS_KEY);
}, 90_000);
