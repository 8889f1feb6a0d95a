// Hundreds of polite spiders at once. Time, CPU and memory are all read from outside the product.
import assert from 'node:assert';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { descendants, megabytes, procFile } from '../crawler/measure.js';
import { serveSite, smallPage } from '../crawler/site.js';
import { median, row } from '../sections.js';
import { inWorkspace, namesOf, PARALLEL_CRAWL, writeSpiders } from '../workspace.js';

const SPIDERS = 300;
const TICKS_PER_SECOND = 100;
const WATCHED_SECONDS = 20;

/** Its own, and that of the children that it has waited for. */
function cpuSecondsOf(pid) {
  const [user, system, ...children] = procFile(pid, 'stat').split(') ')[1].split(' ').slice(11, 15).map(Number);
  return { own: (user + system) / TICKS_PER_SECOND, children: (children[0] + children[1]) / TICKS_PER_SECOND };
}

const crawlersOf = (pid) => descendants(pid).filter((child) => procFile(child, 'cmdline').includes('crawler/main.js'));
const pssOf = (pid) => megabytes(procFile(pid, 'smaps_rollup'), 'Pss');

async function withCrowd({ pages, delaySeconds }, work) {
  const names = namesOf(SPIDERS);
  const sites = await Promise.all(names.map(() => serveSite({ pages, render: smallPage })));
  try {
    await inWorkspace(async (home) => {
      writeSpiders(home, 'crowd', names, (_name, index) => ({
        start_urls: [sites[index].startUrl],
        sections: [{ match: ['/page/'], extract: { title: { css: 'h1.title::text' } } }],
        settings: { DOWNLOAD_DELAY: delaySeconds },
      }));
      const env = { PATH: process.env.PATH, HOME: process.env.HOME };
      const options = { cwd: home, env, extendEnv: false, stdin: 'ignore', stderr: 'ignore', reject: false };
      const start = (...spiders) => execa(PARALLEL_CRAWL, ['crowd', ...spiders, '-j', 'auto', '--json'], options);
      await work(start, home, names);
    });
  } finally {
    for (const site of sites) site.close();
  }
}

/** A first night, so that no spider has a recorded size. */
export function crowdTime() {
  const pages = 20;
  return withCrowd({ pages, delaySeconds: 1 }, async (start, home, names) => {
    const [began, before] = [performance.now(), cpuSecondsOf(process.pid)];
    const { stdout, exitCode } = await start();
    const seconds = (performance.now() - began) / 1000;
    const cpuSeconds = cpuSecondsOf(process.pid).children - before.children;
    assert.equal(exitCode, 0);
    for (const name of names) {
      const items = readFileSync(join(home, 'data/crowd', name, 'latest.jsonl'), 'utf8');
      assert.equal(items.trimEnd().split('\n').length, pages);
    }
    // In the crowd a spider takes longer, which would flatter the ratio.
    const [alone] = JSON.parse((await start(names[0])).stdout).jobs;
    const longest = Math.max(...JSON.parse(stdout).jobs.map((job) => job.seconds));
    row(`${SPIDERS} polite spiders at -j auto`, seconds, 's');
    row('the longest of them', longest, 's');
    row('one of them alone', alone.seconds, 's');
    row('the fleet against one alone', seconds / alone.seconds, 'x', { atMost: 4 });
    row("CPU for each spider, with the supervisor's", cpuSeconds / SPIDERS, 's');
  });
}

/** The crawls outlast the measurement, so that all run side by side. */
export function crowdCost() {
  return withCrowd({ pages: 1000, delaySeconds: 2 }, async (start) => {
    const run = start();
    try {
      for (let look = 0; look < 90 && crawlersOf(run.pid).length < SPIDERS; look += 1) await sleep(2000);
      row('crawlers side by side at -j auto', crawlersOf(run.pid).length, '', { atLeast: SPIDERS });
      const before = cpuSecondsOf(run.pid).own;
      await sleep(WATCHED_SECONDS * 1000);
      const share = (cpuSecondsOf(run.pid).own - before) / WATCHED_SECONDS;
      const sizes = crawlersOf(run.pid).map(pssOf);
      row("the supervisor's share of one core meanwhile", share * 100, '%', { atMost: 10 });
      row('PSS of a crawler, median', median(sizes), 'MB', { atMost: 20 });
      row('PSS of a crawler, largest', Math.max(...sizes), 'MB', { atMost: 20 });
      row('PSS of the supervisor', pssOf(run.pid), 'MB');
    } finally {
      run.kill('SIGINT');
      await run;
    }
  });
}
