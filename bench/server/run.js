// The server at scale: how fast it gives the fleet's status, and what open dashboards cost a running fleet.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Agent, createServer, get } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { median, row, runSections } from '../sections.js';
import {
  CRAWLCTL,
  emptySpider,
  inWorkspace,
  namesOf,
  PARALLEL_CRAWL,
  repeatHistory,
  writeSpiders,
} from '../workspace.js';

const KEY = 'a-key-for-the-benchmark';
const SPIDERS = 5000;
const NIGHTS = 60;
const DASHBOARDS = 20;
const PAGES = 3000;
const PAIRS = 3;
const TICKS_PER_SECOND = 100;
const agent = new Agent({ keepAlive: true });

async function open(url) {
  const [response] = await once(get(url, { agent, headers: { authorization: `Bearer ${KEY}` } }), 'response');
  return response;
}

async function fetchWhole(url) {
  const response = await open(url);
  await once(response.resume(), 'end');
  return response.statusCode;
}

async function withServer(home, work) {
  const child = execa(CRAWLCTL, ['serve', '--port', '0'], { cwd: home, env: { PARALLEL_CRAWL_API_KEY: KEY } });
  const [line] = await once(child.stdout, 'data');
  const cpuSeconds = () => {
    const fields = readFileSync(`/proc/${child.pid}/stat`, 'utf8').split(') ')[1].split(' ');
    return (Number(fields[11]) + Number(fields[12])) / TICKS_PER_SECOND;
  };
  try {
    return await work(`${/http:\S+/.exec(line)[0]}/api/v1`, cpuSeconds);
  } finally {
    child.kill();
    await child;
  }
}

/** Each request leaves on the beat, whatever became of the last, so that a stall counts against all that it delays. */
async function status(api) {
  await fetchWhole(`${api}/fleet`);
  const requests = [];
  for (let sent = 0; sent < 1000; sent += 1) {
    const began = performance.now();
    requests.push(
      fetchWhole(`${api}/fleet`).then((code) => (code === 200 ? performance.now() - began : Number.POSITIVE_INFINITY)),
    );
    await sleep(20);
  }
  const times = (await Promise.all(requests)).sort((a, b) => a - b);
  row('fleet status, median', median(times), 'ms');
  row('fleet status, p99', times[Math.floor(times.length * 0.99)], 'ms', { atMost: 100 });
  row('fleet status, slowest', times.at(-1), 'ms');
}

/** Like the real page, it follows the events and asks for its views once a second. Half of them show the fleet. */
async function openDashboard(api, index) {
  const events = await open(`${api}/events`);
  let paths = ['/fleet?limit=50'];
  events.on('data', (event) => {
    const [, run, spider] = /"live":\[{"run":"([^"]+)".*?"spider":"([^"]+)"/.exec(event) ?? [];
    const crawlTab = ['', '/progress', '/activity'].map((view) => `/projects/live/spiders/${spider}${view}`);
    if (run && index % 2 === 1) paths = index % 4 === 1 ? [`/runs/${run}`] : crawlTab;
  });
  const timer = setInterval(() => {
    for (const path of paths) void fetchWhole(api + path);
  }, 1000);
  return () => {
    clearInterval(timer);
    events.destroy();
  };
}

/** Crawls without a speed limit keep every core busy, which is when a dashboard can slow them. */
async function dashboards(home, api, cpuSeconds) {
  const site = createServer((request, response) => {
    const page = Number(request.url.slice(1)) || 0;
    const links = [2 * page + 1, 2 * page + 2]
      .filter((next) => next < PAGES)
      .map((next) => `<a href="/${next}">on</a>`);
    response.writeHead(200, { 'content-type': 'text/html' });
    response.end(`<h1>Page ${page}</h1>${links.join('')}${'<p>Some <b>text</b> to read.</p>'.repeat(300)}`);
  });
  await once(site.listen(0, '127.0.0.1'), 'listening');
  writeSpiders(home, 'live', namesOf(4), () => ({
    start_urls: [`http://127.0.0.1:${site.address().port}/0`],
    rules: [{ allow: ['/\\d+'], callback: 'parse_page', follow: true }],
    callbacks: { parse_page: { extract: { title: { css: 'h1::text' } } } },
    settings: { MAX_PAGES_PER_SECOND: 0 },
  }));
  async function crawl(viewers) {
    const closers = await Promise.all(Array.from({ length: viewers }, (_, index) => openDashboard(api, index)));
    const [began, cpuBefore] = [performance.now(), cpuSeconds()];
    await execa(PARALLEL_CRAWL, ['live', '--quiet', '-j', '100%'], { cwd: home, stdin: 'ignore' });
    const seconds = (performance.now() - began) / 1000;
    for (const close of closers) close();
    return { seconds, serverShare: (cpuSeconds() - cpuBefore) / seconds };
  }
  const pairs = [];
  await crawl(0);
  for (let pair = 0; pair < PAIRS; pair += 1) pairs.push({ alone: await crawl(0), watched: await crawl(DASHBOARDS) });
  site.close();
  const slowdown = median(pairs.map(({ alone, watched }) => watched.seconds / alone.seconds - 1));
  row('a fleet that nobody watches', median(pairs.map(({ alone }) => alone.seconds)), 's');
  row(`slowed by ${DASHBOARDS} dashboards`, slowdown * 100, '%', { atMost: 5 });
  row("the server's share of one core meanwhile", median(pairs.map(({ watched }) => watched.serverShare)) * 100, '%');
}

await inWorkspace(async (home) => {
  writeSpiders(home, 'large', namesOf(SPIDERS), (name) => ({ ...emptySpider(name), schedule: 'every 1 day' }));
  await execa(PARALLEL_CRAWL, ['large', '--quiet', '-j', '8'], { cwd: home, stdin: 'ignore' });
  row(`jobs on record, of ${SPIDERS} spiders`, repeatHistory(home, NIGHTS - 1), '');
  await withServer(home, (api, cpuSeconds) =>
    runSections({ status: { run: () => status(api) }, dashboards: { run: () => dashboards(home, api, cpuSeconds) } }),
  );
});
agent.destroy();
