import { expect } from 'vitest';
import { findChromium } from '../../src/machine/chromium.js';
import { blog, spiders } from '../crawl/dynamic-site.js';
import { titles } from '../crawl/sample-site.js';
import { fleet } from '../support/fleet.js';
import { hasPostgres } from '../support/postgres-server.js';
import { testWith } from '../support/programs.js';
import { clusters } from './cluster.js';

const test = testWith('PostgreSQL or chromium', hasPostgres && findChromium() !== null);
const cluster = clusters();

test('a worker reads JSON, forms, comments and listings, and knows which entries are new', async () => {
  const { url, state } = await blog();
  const c = await cluster();
  const files = Object.entries(spiders).map(([name, make]) => [
    `projects/p/spiders/${name}.json`,
    { ...make(url, { DELTAFETCH_ENABLED: true }), name },
  ]);
  const f = fleet(Object.fromEntries(files));
  await c.worker('w1');
  await f.run(['p', ...c.flags]);
  expect(Object.keys(spiders).map((name) => f.items(name).length)).toEqual([7, 6, 3, 6]);
  expect(f.items('comments')[0].comments).toHaveLength(2);

  state.posts.unshift({ id: 10, title: 'new' });
  await f.run(['p', 'api', ...c.flags]);
  expect(titles(f.items('api'))).toEqual(['new']);
});
