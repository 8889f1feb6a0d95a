// A batch over 50 loopback hosts that is killed twice: first its command, then its crawler too. Linux only.
// `node bench/batch/run.js`; BATCH_URLS sets another size.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import Database from 'better-sqlite3';
import { descendants, megabytes, procFile } from '../crawler/measure.js';
import { row, runSections } from '../sections.js';
import { CRAWLCTL, inWorkspace } from '../workspace.js';

const URLS = Number(process.env.BATCH_URLS ?? 100_000);
const HOSTS = 50;

function page(path) {
  const paragraph = (index) =>
    `<p>Part ${index} of ${path}. ${'The council met to discuss the harbour, and agreed on little. '.repeat(6)}</p>`;
  return `<html lang="en"><title>Story ${path}</title><nav><a href="/">Home</a></nav>
    <article><h1>Story ${path}</h1>${[1, 2, 3, 4].map(paragraph).join('')}</article><footer>Imprint</footer></html>`;
}

async function startHosts(onPage) {
  const servers = Array.from({ length: HOSTS }, () =>
    createServer(({ url }, response) => {
      if (url === '/robots.txt') return response.writeHead(404).end();
      response.setHeader('content-type', 'text/html').end(page(url));
      onPage();
    }).listen(0, '127.0.0.1'),
  );
  await Promise.all(servers.map((server) => once(server, 'listening')));
  return servers;
}

const treeOf = (pid) => [pid, ...descendants(pid).map(Number)];
const total = (pids, file, key) => pids.reduce((sum, pid) => sum + megabytes(procFile(pid, file), key), 0);

async function killedTwice(home) {
  let requests = 0;
  let child;
  const kills = new Map([
    [Math.round(URLS / 3), () => [child.pid]],
    [Math.round((2 * URLS) / 3), () => treeOf(child.pid).reverse()],
  ]);
  const servers = await startHosts(() => {
    requests += 1;
    for (const pid of kills.get(requests)?.() ?? []) process.kill(pid, 'SIGKILL');
  });
  // Host by host, as a sorted list would be.
  const urls = Array.from(
    { length: URLS },
    (_, index) => `http://127.0.0.1:${servers[Math.floor((index * HOSTS) / URLS)].address().port}/story/${index}`,
  );
  writeFileSync(join(home, 'urls.txt'), urls.join('\n'));

  const peak = { pss: 0, rss: 0, largest: 0 };
  const sampler = setInterval(() => {
    const pids = treeOf(child.pid);
    peak.pss = Math.max(peak.pss, total(pids, 'smaps_rollup', 'Pss'));
    peak.rss = Math.max(peak.rss, total(pids, 'status', 'VmRSS'));
    peak.largest = Math.max(peak.largest, ...pids.map((pid) => total([pid], 'status', 'VmHWM')));
  }, 200);
  const began = performance.now();
  let report;
  for (let start = 0; start <= kills.size; start += 1) {
    const options = { cwd: home, env: { PATH: process.env.PATH }, stdio: ['ignore', 'pipe', 'inherit'] };
    child = spawn(CRAWLCTL, ['batch', 'urls.txt', '--delay', '0', '--quiet', '--json'], options);
    [report] = await Promise.all([json(child.stdout).catch(() => null), once(child, 'close')]);
  }
  clearInterval(sampler);
  for (const server of servers) server.close();

  const pages = new Database(join(home, 'data/batch/@pages/pages.db'), { readonly: true });
  const stored = pages.prepare('SELECT url FROM pages').pluck().all();
  const distinct = new Set(stored);
  row('URLs reported stored', report.counts.stored, '', { atLeast: URLS });
  row('URLs missing from the store', urls.filter((url) => !distinct.has(url)).length, '', { atMost: 0 });
  row('URLs stored twice', stored.length - distinct.size, '', { atMost: 0 });
  row('Requests repeated after the kills', requests - URLS, '');
  row('Peak PSS of the command and all its descendants', peak.pss, 'MB', { atMost: 200 });
  row('Peak sum of their RSS', peak.rss, 'MB');
  row('Peak RSS of the largest', peak.largest, 'MB');
  row('URLs a second', URLS / ((performance.now() - began) / 1000), '');
}

await runSections({ killed: { run: () => inWorkspace(killedTwice) } });
