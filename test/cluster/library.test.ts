import { expect } from 'vitest';
import { planFleet, runFleet } from '../../dist/library/main.js';
import { crawlctl } from '../support/commands.js';
import { GARBLED_FEED } from '../support/feeds.js';
import { fleet } from '../support/fleet.js';
import { testWithPostgres } from '../support/postgres.js';
import { clusters, PASSWORD } from './cluster.js';

const cluster = clusters();

testWithPostgres('the library chooses a cluster as the command does', async () => {
  const { url, worker } = await cluster();
  const remote = await worker('w', ['--allow-exec']);
  const f = fleet();
  const options = { home: f.home, project: 'p', spiders: ['a'], exec: `echo "$PWD" > ${f.home}/where; true {}` };
  async function placeOf(more) {
    expect(await runFleet({ ...options, ...more })).toMatchObject({ exitStatus: 0 });
    return f.read('where').trim();
  }

  expect(await placeOf({ cluster: url, workerWait: '30s' })).toBe(remote.home);
  expect(JSON.stringify(f.sql('SELECT options FROM runs'))).not.toContain(encodeURIComponent(PASSWORD));
  await expect(planFleet({ ...options, cluster: true })).rejects.toThrow('set PARALLEL_CRAWL_CLUSTER');

  f.write({ '.env': `PARALLEL_CRAWL_CLUSTER=${url}\n` });
  expect(await planFleet({ ...options, cluster: true })).toMatchObject({ workers: [{ name: 'w' }] });
  expect(await placeOf({ cluster: false })).toBe(f.home);
  expect(await placeOf({})).toBe(remote.home);
});

testWithPostgres("a job's warnings come back from a worker, to the library and into the record", async () => {
  const { url, worker } = await cluster();
  await worker('w', ['--allow-exec']);
  const f = fleet({ 'a.feed': GARBLED_FEED });
  const exec = `cp ${f.home}/{}.feed {output}`;
  const { jobs } = await runFleet({ home: f.home, project: 'p', spiders: ['a'], exec, cluster: url });
  expect(jobs).toMatchObject([{ outcome: 'ok', warnings: [{ check: 'garbled' }], judgedBy: 'crawl', stats: null }]);
  expect((await crawlctl(f.home, ['report', 'p'])).stdout).toContain('1 newly degraded');
});
