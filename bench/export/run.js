// Exports a command's crawl of 2 KB items as Parquet, and pages through it over the API. Linux only.
// `node bench/export/run.js`; EXPORT_ITEMS sets another size. A million items need 6 GB of disk.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { median, row, runSections } from '../sections.js';
import { CRAWLCTL, inWorkspace, PARALLEL_CRAWL, timed, writeSpiders } from '../workspace.js';

const ITEMS = Number(process.env.EXPORT_ITEMS ?? 1_000_000);
const WORDS = Array.from({ length: 5000 }, (_, index) => randomBytes(2 + (index % 3)).toString('hex'));

function* lines(count) {
  const words = (length) => Array.from({ length }, () => WORDS[Math.floor(Math.random() * WORDS.length)]).join(' ');
  for (let index = 0; index < count; index += 1) {
    const item = {
      url: `https://shop.example/item/${index}`,
      title: words(8),
      content: words(255),
      price: index / 4,
      tags: words(3).split(' '),
      seller: { name: words(2), stars: index % 5 },
      scraped_at: new Date(1.7e12 + index * 1000).toISOString(),
    };
    yield `${JSON.stringify(item)}\n`;
  }
}

function withCrawl(count, work) {
  return inWorkspace(async (home) => {
    await writeFile(join(home, 'items.jsonl'), lines(count));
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
  const tenth = await withCrawl(ITEMS / 10, exported);
  const whole = await withCrawl(ITEMS, exported);
  row(`Parquet of ${ITEMS} items: peak RSS`, whole.peakMb, 'MB', { atMost: 200 });
  // A tenth of a small crawl is over before the heap has reached its working size.
  row('Against a tenth as many', whole.peakMb / tenth.peakMb, 'x', ITEMS >= 1_000_000 ? { atMost: 1.2 } : {});
  row('Items a second of CPU time', ITEMS / whole.cpuSeconds, '');
  row('Size of the file', whole.megabytes, 'MB');
}

async function paging(home) {
  const key = randomBytes(16).toString('hex');
  const env = { ...process.env, PARALLEL_CRAWL_API_KEY: key };
  const server = spawn(CRAWLCTL, ['serve', '--port', '0', '--no-scheduler'], { cwd: home, env });
  try {
    let said = '';
    while (!/http:\S+ /.test(said))
      said += await Promise.race([once(server.stdout, 'data'), once(server.stderr, 'data')]);
    const route = `${/http:\S+/.exec(said)[0]}/api/v1/projects/p/spiders/s/items?limit=1000`;
    const times = [];
    for (let after = ''; after !== null; ) {
      const began = performance.now();
      const reply = await fetch(`${route}&after=${after}`, { headers: { authorization: `Bearer ${key}` } });
      if (!reply.ok) throw new Error(await reply.text());
      after = (await reply.json()).next;
      times.push(performance.now() - began);
    }
    row('One of the first five pages of 1,000 items', median(times.slice(0, 5)), 'ms');
    row('One of the last five', median(times.slice(-5)), 'ms');
  } finally {
    server.kill();
    await once(server, 'close');
  }
}

await runSections({ parquet: { run: parquet }, paging: { run: () => withCrawl(ITEMS, paging) } });
