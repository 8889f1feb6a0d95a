// Every release must finish what an earlier one left in a cluster. test/fixtures/clusters/write.js tells what that is.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect } from 'vitest';
import { clusters } from '../cluster/cluster.js';
import { fixtures } from '../support/commands.js';
import { keptWorkspace } from '../support/kept-workspace.js';
import { testWithPostgres as test } from '../support/postgres.js';

const folder = join(fixtures, 'clusters');
const cluster = clusters();
const numbered = (section, count) => Array.from({ length: count }, (_, at) => `${section} ${at + 1}`);

async function keptCluster(release) {
  const [c, kept] = await Promise.all([cluster(), keptWorkspace(release, 10, folder)]);
  const read = (name) => readFileSync(join(kept.home, name));
  await c.sql(gunzipSync(read('database.sql.gz')).toString());
  // A workspace is known by its path, and the database has a clock of its own.
  const identity = `${read('data/.cluster/id')} ${realpathSync(join(kept.home, 'data'))}`;
  const workspace = createHash('sha256').update(identity).digest('hex').slice(0, 32);
  await c.sql(`UPDATE parallel_crawl.mailboxes SET workspace = '${workspace}', touched_at = now();
    UPDATE parallel_crawl.workers SET expires_at = now()`);
  return { ...kept, c };
}

describe.each(readdirSync(folder).filter((name) => /^\d/.test(name)))('the cluster of %s', (release) => {
  test('resumes its finished, running and queued jobs, and loses and repeats nothing', async () => {
    const { c, env, run, json, fetched } = await keptCluster(release);
    const states = await c.sql('SELECT name, state FROM parallel_crawl_queue.job ORDER BY name');
    expect(states.map(({ name, state }) => `${name} ${state}`)).toEqual([
      'shop/archive active',
      'shop/catalogue completed',
      'shop/feed completed',
      'shop/guides waiting',
      'shop/news completed',
      'shop/prices completed',
    ]);
    const files = { ledger: '{"title":"the command ran again"}\n' };
    const worker = await c.worker('new', ['-j2', '--allow-exec'], { env, files });
    const everPublished = async (spider) => {
      const { stdout } = await run(`crawlctl export shop ${spider} --all`);
      return stdout
        .split('\n')
        .flatMap((line) => (line ? JSON.parse(line).title : []))
        .sort();
    };

    const { stdout, stderr } = await run(`parallel-crawl shop --resume --cluster ${c.url} --json`);
    const { jobs } = JSON.parse(stdout);
    expect(Object.fromEntries(jobs.map(({ spider, outcome, reason }) => [spider, reason ?? outcome])), stderr).toEqual({
      ...{ archive: 'ok', catalogue: 'ok', feed: 'ok', guides: 'ok', manuals: 'ok', news: 'ok' },
      prices: 'held',
    });
    const asked = { archive: '5 6 7 8', catalogue: '', guides: '1 2 3', manuals: '1 2 3 4 5', news: '', prices: '' };
    expect(Object.fromEntries(Object.keys(asked).map((section) => [section, fetched(section)]))).toEqual(asked);
    expect(worker.said()).not.toContain('shop/feed started');
    for (const [spider, count] of Object.entries({ archive: 8, catalogue: 6, feed: 1, guides: 3, manuals: 5, news: 5 }))
      expect(await everPublished(spider)).toEqual(numbered(spider, count));
    expect(
      await c.sql('SELECT job FROM parallel_crawl.mailboxes UNION SELECT id FROM parallel_crawl_queue.job'),
    ).toEqual([]);

    const { spiders } = await json('crawlctl stats shop');
    expect(spiders.map(({ spider, crawl, items }) => `${spider} ${crawl.state} ${items}`)).toContain('prices held 3');
    await json('crawlctl accept shop prices');
    await json(`parallel-crawl shop news --cluster ${c.url}`);
    expect([fetched('news'), await everPublished('news')]).toEqual(['6', numbered('news', 6)]);
  });
});
