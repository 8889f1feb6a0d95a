import { closeSync, openSync, statSync, truncateSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { site, spider } from '../crawl/sample-site.js';
import { crawlctl } from '../support/commands.js';
import { fleet, project, verdicts } from '../support/fleet.js';

const ITEMS = (count) => `awk 'BEGIN { for (i = 0; i < ${count}; i++) printf "{\\"id\\":%d}\\n", i }'`;

function overwriteLastPage(file) {
  const descriptor = openSync(file, 'r+');
  writeSync(descriptor, Buffer.alloc(4096, 7), 0, 4096, statSync(file).size - 4096);
  closeSync(descriptor);
}

test('a damaged crawl.db is named by the run and by doctor, and nothing is published twice', async () => {
  const harms = {
    emptied: (file) => truncateSync(file),
    halved: (file) => truncateSync(file, statSync(file).size / 2),
    overwritten: overwriteLastPage,
  };
  const names = Object.keys(harms);
  const { url } = await site(5);
  const incremental = (name) => [`projects/p/spiders/${name}.json`, spider(url, { DELTAFETCH_ENABLED: true }, name)];
  const f = fleet(Object.fromEntries(names.map(incremental)));
  const published = () => names.map((name) => f.read(`data/p/${name}/latest.jsonl`));
  expect((await f.run(['p'])).exitCode).toBe(0);
  const before = published();
  for (const name of names) harms[name](join(f.home, `data/p/${name}/crawl.db`));

  const { jobs } = await f.json(['p', ...names, '--halt', 'never']);
  const doctor = await crawlctl(f.home, ['doctor']);
  for (const [index, name] of names.entries()) {
    const damaged = expect.stringContaining(`data/p/${name}/crawl.db is damaged`);
    expect(jobs[index]).toMatchObject({ outcome: 'failed', detail: damaged });
    expect(doctor).toMatchObject({ exitCode: 1, stdout: damaged });
  }
  expect(published()).toEqual(before);
});

test('an output that is not JSON lines fails as `output`, and is not tried again', async () => {
  const f = fleet(project({ s: { command: 'echo notjson > {output}' } }));
  const { jobs } = await f.finish(['s'], { retries: 3, retryDelay: 0 });
  expect(jobs).toMatchObject([{ outcome: 'failed', reason: 'output', attempts: 1 }]);
});

test('the draft that a kill left is removed by the next attempt, even one that fails', async () => {
  const f = fleet({ ...project({ s: { command: 'false {output}' } }), 'data/p/s/unfinished/items.jsonl.part': '{' });
  await f.finish(['s']);
  expect(f.has('data/p/s/unfinished/items.jsonl.part')).toBe(false);
});

test('a large output is published whole, and a fault in one is worded as in a small one', async () => {
  const good = { command: `${ITEMS(200_000)} > {output}` };
  const f = fleet(project({ good, cut: { command: `${good.command}; printf '{' >> {output}` } }));
  const { jobs } = await f.json(['p', 'good', 'cut', '--halt', 'never']);
  expect(jobs).toMatchObject([
    { outcome: 'ok', items: 200_000 },
    { reason: 'output', detail: expect.stringContaining(':200001 is cut short') },
  ]);
  expect(f.lines('data/p/good/latest.jsonl')).toHaveLength(200_000);
});

test('other jobs end and start while a large output is being published', async () => {
  const gateThread = `const fs = require('fs');
    if (!require('worker_threads').isMainThread) {
      fs.appendFileSync('started', 'publishing\\n');
      require('child_process').execSync('./gate publishing');
    }`;
  const big = { command: `${ITEMS(200_000)} > {output}` };
  const f = fleet({ ...project({ big, slow: {}, next: {} }), 'gate.cjs': gateThread });
  const env = { NODE_OPTIONS: `--require ${join(f.home, 'gate.cjs')}` };
  const report = f.json(['p', 'big', 'slow', 'next', '-j2'], { env });
  await f.untilStarted('publishing', 'slow');
  f.release('slow');
  await f.untilStarted('next');
  expect(f.has('data/p/big/latest.jsonl')).toBe(false);
  f.release('publishing');
  expect(verdicts(await report)).toEqual({ big: 'ok', slow: 'ok', next: 'ok' });
});

test('--fresh still discards the checkpoint when the first child dies at its start', async () => {
  const state = { hangs: true };
  const shop = await site(3, (path) => (state.hangs && path === '/item/2' ? new Promise(() => {}) : undefined));
  const dieOnce = `const fs = require('fs');
    if (/crawler/.test(process.argv[1]) && !fs.existsSync(__filename + '.died')) {
      fs.writeFileSync(__filename + '.died', '');
      process.exit(9);
    }`;
  const f = fleet({ 'projects/p/spiders/s.json': spider(shop.url, { CONCURRENT_REQUESTS: 1 }), 'die.cjs': dieOnce });
  const first = f.run(['p']);
  await expect.poll(shop.paths).toContain('/item/2');
  first.kill('SIGTERM');
  await first;
  state.hangs = false;
  shop.requests.length = 0;
  const env = { NODE_OPTIONS: `--require ${join(f.home, 'die.cjs')}` };
  const { jobs } = await f.json(['p', '--fresh', '--retries', '2', '--retry-delay', '0'], { env });
  expect(jobs).toMatchObject([{ outcome: 'ok', attempts: 2 }]);
  expect(shop.paths()).toEqual(['/', '/item/0', '/item/1', '/item/2']);
});
