// Items of 2 KB to each destination, and the cost of the change feed after a year. Linux only.
// `node bench/delivery/run.js [postgres|s3|parquet|http|feed]`; DELIVERY_ITEMS sets another size than a million.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createWriteStream, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import Database from 'better-sqlite3';
import { execa } from 'execa';
import { startPostgres } from '../../test/support/postgres-server.js';
import { startS3 } from '../../test/support/s3-server.js';
import { measure } from '../crawler/measure.js';
import { median, row, runSections } from '../sections.js';
import { CRAWLCTL, inWorkspace, PARALLEL_CRAWL, writeSpiders } from '../workspace.js';

const ITEMS = Number(process.env.DELIVERY_ITEMS ?? 1_000_000);
const SIZES = [Math.round(ITEMS / 10), ITEMS];
const NIGHTLY_ITEMS = Math.ceil(ITEMS / 1000);

const hash = (text, length) => createHash('shake256', { outputLength: length }).update(text).digest();
const WORDS = Array.from({ length: 256 }, (_, n) =>
  hash(`word ${n}`, 4)
    .toString('hex')
    .slice(0, 3 + (n % 6)),
);

function item(n) {
  const content = Array.from(hash(`text ${n}`, 295), (byte) => WORDS[byte]).join(' ');
  return { url: `https://site.example/story/${n}`, title: content.slice(0, 40), number: n, content };
}

async function writeItems(file, first, count) {
  mkdirSync(dirname(file), { recursive: true });
  function* lines() {
    for (let n = first; n < first + count; n += 1) yield `${JSON.stringify(item(n))}\n`;
  }
  await pipeline(lines, createWriteStream(file));
}

/** A workspace in which one command has published this many items, which nothing has read yet. */
function withPublished(count, work) {
  return inWorkspace(async (home) => {
    await writeItems(join(home, 'items.jsonl'), 0, count);
    writeSpiders(home, 'p', ['s'], () => ({
      command: 'mv items.jsonl {output}',
      settings: { DELTAFETCH_ENABLED: true },
    }));
    await execa(PARALLEL_CRAWL, ['p'], { cwd: home, stdin: 'ignore' });
    return work(home);
  });
}

async function deliver(home, destination, env = {}, args = []) {
  writeFileSync(
    join(home, 'projects/p/project.json'),
    JSON.stringify({ deliver: [{ name: 'bench', ...destination }] }),
  );
  writeFileSync(
    join(home, '.env'),
    Object.entries(env)
      .map(([name, value]) => `${name}=${value}\n`)
      .join(''),
  );
  const began = performance.now();
  const { peakMb } = await measure([CRAWLCTL, 'deliver', 'p', ...args], { cwd: home, tree: true });
  return { peakMb, seconds: (performance.now() - began) / 1000 };
}

/** Memory is that of the command and its child together. */
async function atBothSizes(name, send) {
  const costs = [];
  for (const count of SIZES) costs.push(await withPublished(count, (home) => send(home, count)));
  const [small, large] = costs;
  row(`${name}: ${ITEMS} items`, large.seconds, 's');
  row(`${name}: peak memory`, large.peakMb, 'MB', { atMost: 200 });
  row(`${name}: against ${SIZES[0]} items`, large.peakMb / small.peakMb, 'x', { atMost: 1.2 });
  return large;
}

async function postgres() {
  const server = await startPostgres(undefined, { durable: true });
  const psql = (command) => execa('psql', ['-X', server.url(), '-c', command], { stdin: 'ignore' });
  async function send(home, count) {
    const destination = { to: server.url(), table: 'delivered' };
    const cost = await deliver(home, destination);
    const client = await server.connect();
    const { rows } = await client.query('SELECT count(*)::integer FROM delivered').finally(() => client.end());
    if (rows[0].count !== count) throw new Error(`${rows[0].count} rows arrived of ${count}`);
    const dump = join(home, 'rows.tsv');
    await psql(`\\copy delivered to '${dump}'`);
    await psql('CREATE TABLE copied (LIKE delivered INCLUDING ALL); DROP TABLE delivered; CHECKPOINT');
    const began = performance.now();
    await psql(`\\copy copied from '${dump}'`);
    const copySeconds = (performance.now() - began) / 1000;
    rmSync(dump);
    await psql('DROP TABLE copied; CHECKPOINT');
    const again = await deliver(home, destination);
    await psql('DROP TABLE delivered; CHECKPOINT');
    return { ...cost, copySeconds, againSeconds: again.seconds };
  }
  try {
    const { seconds, copySeconds, againSeconds } = await atBothSizes('PostgreSQL', send);
    row('PostgreSQL: \\copy of the same rows', copySeconds, 's');
    row('PostgreSQL: against \\copy, with building the feed', seconds / copySeconds, 'x', { atMost: 3 });
    row('PostgreSQL: against \\copy, from a built feed', againSeconds / copySeconds, 'x');
  } finally {
    await server.remove();
  }
}

async function s3(format) {
  const server = await startS3();
  try {
    await atBothSizes(`S3, ${format}`, (home, count) =>
      deliver(home, { to: `s3://lake/${count}`, format }, server.env),
    );
  } finally {
    await server.remove();
  }
}

async function http() {
  const server = createServer((request, response) => request.resume().on('end', () => response.end()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const to = `http://127.0.0.1:${server.address().port}/`;
  await atBothSizes('HTTP', (home) => deliver(home, { to })).finally(() => server.close());
}

/** Adds the files and rows that nightly runs would have left. */
async function addNights(home, nights) {
  const database = new Database(join(home, 'data/p/s/crawl.db'));
  const add =
    database.prepare(`INSERT INTO crawls (run, definition_hash, state, started_at, saved_at, counts, output, finished_at)
    SELECT run, definition_hash, state, started_at, saved_at, counts, :file, :at FROM crawls WHERE id = 1`);
  for (let night = 1; night < nights; night += 1) {
    const at = Date.now() + (night + 1) * 86_400_000;
    const file = `${new Date(at).toISOString().slice(0, 10)}/crawl_020000.jsonl`;
    await writeItems(join(home, 'data/p/s', file), night * NIGHTLY_ITEMS, NIGHTLY_ITEMS);
    add.run({ file, at });
  }
  database.close();
}

async function lastPageMs(home, nights) {
  await addNights(home, nights);
  const key = 'a-key-for-the-benchmark';
  const server = execa(CRAWLCTL, ['serve', '--port', '0'], {
    cwd: home,
    env: { PARALLEL_CRAWL_API_KEY: key },
    reject: false,
  });
  try {
    const [origin] = /http:\S+/.exec((await once(server.stdout, 'data'))[0]);
    const headers = { authorization: `Bearer ${key}` };
    const page = async (query) => (await fetch(`${origin}/api/v1/projects/p/changes?${query}`, { headers })).json();
    const lastPage = Math.min(100, NIGHTLY_ITEMS);
    let after = '';
    for (let left = nights * NIGHTLY_ITEMS - lastPage; left > 0; ) {
      const { changes, cursor } = await page(`after=${after}&limit=${Math.min(left, 10_000)}`);
      [left, after] = [left - changes.length, cursor];
    }
    const times = [];
    for (let round = 0; round < 101; round += 1) {
      const began = performance.now();
      const { changes, more } = await page(`after=${after}`);
      times.push(performance.now() - began);
      if (more || changes.length !== lastPage) throw new Error('that was not the last page');
    }
    return median(times);
  } finally {
    server.kill();
    await server;
  }
}

async function feed() {
  const first = await withPublished(NIGHTLY_ITEMS, (home) => lastPageMs(home, 1));
  const year = await withPublished(NIGHTLY_ITEMS, (home) => lastPageMs(home, 365));
  row(`The feed's last page, after a night of ${NIGHTLY_ITEMS} items`, first, 'ms');
  row('After 365 such nights, against that', year / first, 'x', { atMost: 1.2 });
}

await runSections({
  postgres: { run: postgres, needs: ['psql'] },
  s3: { run: () => s3('jsonl'), needs: ['minio'] },
  parquet: { run: () => s3('parquet'), needs: ['minio'] },
  http: { run: http },
  feed: { run: feed },
});
