// Exports a command's crawl of 2 KB items as Parquet, and pages through a command's crawl and a
// checkpoint of short items over the API. Linux only.
// `node bench/export/run.js`; EXPORT_ITEMS sets another size. A million items need 6 GB of disk.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { median, row, runSections } from '../sections.js';
import { CRAWLCTL, inWorkspace, PARALLEL_CRAWL, timed, writeSpiders } from '../workspace.js';

const ITEMS = Number(process.env.EXPORT_ITEMS ?? 1_000_000);
/** In words, for items of 2 KB and of 330 bytes. */
const [LONG_CONTENT, SHORT_CONTENT] = [255, 10];
const [WARM_UP, ROUNDS] = [50, 51];
const WORDS = Array.from({ length: 5000 }, (_, index) => randomBytes(2 + (index % 3)).toString('hex'));

function* lines(count, contentWords) {
  const words = (length) => Array.from({ length }, () => WORDS[Math.floor(Math.random() * WORDS.length)]).join(' ');
  for (let index = 0; index < count; index += 1) {
    const item = {
      url: `https://shop.example/item/${index}`,
      title: words(8),
      content: words(contentWords),
      price: index / 4,
      tags: words(3).split(' '),
      seller: { name: words(2), stars: index % 5 },
      scraped_at: new Date(1.7e12 + index * 1000).toISOString(),
    };
    yield `${JSON.stringify(item)}\n`;
  }
}

function withCrawl(count, work, contentWords = SHORT_CONTENT) {
  return inWorkspace(async (home) => {
    await writeFile(join(home, 'items.jsonl'), lines(count, contentWords));
    writeSpiders(home, 'p', ['s'], () => ({ command: 'mv items.jsonl {output}' }));
    await timed([PARALLEL_CRAWL, 'p', '-q'], home);
    return work(home);
  });
}

async function parquet() {
  const exported = async (home) => ({
    ...(await timed([CRAWLCTL, 'export', 'p', 's', '-o', 's.parquet'], home)),
    megabytes: statSync(join(home, 's.parquet')).size / 2 ** 20,
  });
  const tenth = await withCrawl(ITEMS / 10, exported, LONG_CONTENT);
  const whole = await withCrawl(ITEMS, exported, LONG_CONTENT);
  row(`Parquet of ${ITEMS} items: peak RSS`, whole.peakMb, 'MB', { atMost: 200 });
  // A tenth of a small crawl is over before the heap has reached its working size.
  row('Against a tenth as many', whole.peakMb / tenth.peakMb, 'x', ITEMS >= 1_000_000 ? { atMost: 1.2 } : {});
  row('Items a second of CPU time', ITEMS / whole.cpuSeconds, '');
  row('Size of the file', whole.megabytes, 'MB');
}

/** An unfinished crawl of the built-in crawler, whose items are still in crawl.db. */
function withCheckpoint(count, work) {
  return inWorkspace(async (home) => {
    const site = createServer((_request, response) => response.end('<h1>Shop</h1>'));
    await once(site.listen(0, '127.0.0.1'), 'listening');
    const start = `http://127.0.0.1:${site.address().port}/`;
    const callbacks = { item: { extract: { title: { css: 'h1::text' } } } };
    writeSpiders(home, 'p', ['s'], () => ({ start_urls: [start], rules: [{ callback: 'item' }], callbacks }));
    await timed([PARALLEL_CRAWL, 'p', '-q'], home).finally(() => site.close());
    const dataset = new Database(join(home, 'data/p/s/crawl.db'));
    dataset.pragma('journal_mode = DELETE');
    dataset.transaction(() => {
      dataset.exec(`UPDATE crawls SET state = 'crawling', output = NULL, counts = NULL; DELETE FROM items`);
      const add = dataset.prepare('INSERT INTO items (crawl, page, json) VALUES (1, ?, ?)');
      let page = 0;
      for (const line of lines(count, SHORT_CONTENT)) add.run(++page, line.trim());
    })();
    dataset.close();
    return work(home);
  });
}

/** Pages of 50, as the dashboard asks for them. */
async function pageTimes(home) {
  const key = randomBytes(16).toString('hex');
  const env = { ...process.env, PARALLEL_CRAWL_API_KEY: key };
  const server = spawn(CRAWLCTL, ['serve', '--port', '0', '--no-scheduler'], { cwd: home, env });
  try {
    let said = '';
    while (!/http:\S+ /.test(said))
      said += await Promise.race([once(server.stdout, 'data'), once(server.stderr, 'data')]);
    const route = `${/http:\S+/.exec(said)[0]}/api/v1/projects/p/spiders/s/items`;
    const get = async (query) => {
      const reply = await fetch(`${route}?${query}`, { headers: { authorization: `Bearer ${key}` } });
      if (!reply.ok) throw new Error(await reply.text());
      return reply.json();
    };
    // A search that finds nothing passes through the whole crawl, and leaves cursors on its way.
    const cursors = [''];
    const began = performance.now();
    while (cursors.at(-1) !== null) cursors.push((await get(`match=nowhere&after=${cursors.at(-1)}`)).next);
    const searchSeconds = (performance.now() - began) / 1000;
    let last = cursors.at(-2);
    for (const limit of [1000, 50]) {
      for (let next = last; next !== null; next = (await get(`limit=${limit}&after=${last}`)).next) last = next;
    }
    const places = { first: 'after=', middle: `after=${cursors[(cursors.length - 1) >> 1]}`, last: `after=${last}` };
    const asked = Object.entries({ ...places, back: `before=${last}` }).map(([name, query]) => ({
      name,
      query,
      ms: [],
    }));
    for (let round = 0; round < WARM_UP + ROUNDS; round += 1) {
      for (const { query, ms } of asked) {
        const sent = performance.now();
        await get(`limit=50&${query}`);
        ms.push(performance.now() - sent);
      }
    }
    return { searchSeconds, ...Object.fromEntries(asked.map(({ name, ms }) => [name, median(ms.slice(WARM_UP))])) };
  } finally {
    server.kill();
    await once(server, 'close');
  }
}

async function paging(place, withItems) {
  const small = await withItems(100, pageTimes);
  const { first, middle, last, back, searchSeconds } = await withItems(ITEMS, pageTimes);
  row(`A page of 50 from 100 items in ${place}`, small.first, 'ms');
  row(`From ${ITEMS}: the first page`, first, 'ms');
  row('One in the middle', middle, 'ms');
  row('The last', last, 'ms');
  row('The one before it, read backwards', back, 'ms');
  row('The slowest of those against the small crawl', Math.max(first, middle, last, back) / small.first, 'x', {
    atMost: 2,
  });
  row('A search through all of them', searchSeconds, 's');
}

await runSections({
  parquet: { run: parquet },
  paging: { run: () => paging("a command's file", withCrawl) },
  checkpoint: { run: () => paging('crawl.db', withCheckpoint) },
});
