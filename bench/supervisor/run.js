// Measures the supervisor beside GNU parallel: node bench/supervisor/run.js [SECTION...]
import assert from 'node:assert';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { serveSite, smallPage } from '../crawler/site.js';
import { median, row, runSections } from '../sections.js';
import {
  CRAWLCTL,
  emptySpider,
  inWorkspace,
  namesOf,
  PARALLEL_CRAWL,
  repeatHistory,
  timed,
  writeSpiders,
} from '../workspace.js';
import { crowdCost, crowdTime } from './crowd.js';

/** What ScrapAI's fleet script passes, and a job log, which we always write. */
const GNU = [
  'parallel',
  '--will-cite',
  '--timeout',
  '8h',
  '--halt',
  'soon,fail=50%',
  '--line-buffer',
  '--tagstring',
  '[{}]',
  '--joblog',
  'gnu.tsv',
];
const POLITE = { spiders: 40, pages: 10, delaySeconds: 0.5, formulaJobs: 2, handPicked: [10, 20, 40] };

async function medianSeconds(rounds, commands, home) {
  const times = commands.map(() => []);
  // In turns, so that a busy moment hits both alike.
  for (let round = 0; round < rounds; round += 1) {
    for (const [index, command] of commands.entries()) times[index].push((await timed(command, home)).seconds);
  }
  return times.map(median);
}

const emptyJobs = (count, rounds, atMost) => () =>
  inWorkspace(async (home) => {
    const names = namesOf(count);
    const ours = [PARALLEL_CRAWL, 'empty', ...names, '-j2', '--exec', 'true'];
    const bare = [process.execPath, join(import.meta.dirname, 'bare-execa.js'), String(count)];
    const [own, gnu, floor] = await medianSeconds(rounds, [ours, [...GNU, '-j2', 'true', ':::', ...names], bare], home);
    row(`${count} empty: ours`, own, 's');
    row(`${count} empty: GNU parallel`, gnu, 's');
    row(`${count} empty: ours against GNU parallel`, own / gnu, 'x', { atMost });
    if (count > 1) row(`${count} empty: a bare execa loop against GNU parallel`, floor / gnu, 'x');
  });

/** The first run also validates and stores every definition, so the second gives the cost of a job. */
async function runTwice(home, count) {
  writeSpiders(home, 'big', namesOf(count), emptySpider);
  const first = await timed([PARALLEL_CRAWL, 'big', '-j2'], home);
  const second = await timed([PARALLEL_CRAWL, 'big', '-j2'], home);
  return { peakMb: Math.max(first.peakMb, second.peakMb), msPerJob: (second.seconds * 1000) / count };
}

async function scale() {
  const few = await inWorkspace((home) => runTwice(home, 500));
  const many = await inWorkspace((home) => runTwice(home, 5000));
  row('500 spiders: a job', few.msPerJob, 'ms');
  row('5000 spiders: a job', many.msPerJob, 'ms');
  row('5000 against 500: a job', many.msPerJob / few.msPerJob, 'x', { atMost: 1 });
  row('5000 spiders: peak RSS of the supervisor', many.peakMb, 'MB', { atMost: 100 });
}

const history = () =>
  inWorkspace(async (home) => {
    writeSpiders(home, 'big', namesOf(5000), emptySpider);
    await timed([PARALLEL_CRAWL, 'big', '-j2'], home);
    const jobs = repeatHistory(home, 59);
    const [status, report] = await medianSeconds(
      7,
      [
        [CRAWLCTL, 'status'],
        [CRAWLCTL, 'report'],
      ],
      home,
    );
    row(`status over ${jobs} jobs`, status, 's', { atMost: 0.5 });
    row(`report over ${jobs} jobs`, report, 's', { atMost: 0.5 });
  });

const flood = () =>
  inWorkspace(async (home) => {
    const floods = { 'short lines': 'yes', 'one line': 'tr "\\0" x </dev/zero', 'random bytes': 'cat /dev/urandom' };
    for (const [name, source] of Object.entries(floods)) {
      const command = [PARALLEL_CRAWL, 'flood', 'a', '--exec', `${source} | head -c 256M # {}`];
      row(`a child prints 256 MB of ${name}: peak RSS`, (await timed(command, home)).peakMb, 'MB');
    }
  });

function assertItems(files) {
  for (const file of files) assert.equal(readFileSync(file, 'utf8').trimEnd().split('\n').length, POLITE.pages, file);
}

const ourPoliteFleet = (sites) =>
  inWorkspace(async (home) => {
    const names = namesOf(sites.length);
    writeSpiders(home, 'polite', names, (_name, index) => ({
      start_urls: [sites[index].startUrl],
      sections: [{ match: ['/page/'], extract: { title: { css: 'h1.title::text' } } }],
      settings: { DOWNLOAD_DELAY: POLITE.delaySeconds },
    }));
    const { seconds } = await timed([PARALLEL_CRAWL, 'polite', '-j', 'auto'], home);
    assertItems(names.map((name) => join(home, 'data/polite', name, 'latest.jsonl')));
    return seconds;
  });

const scrapyPoliteFleet = (sites, jobs) =>
  inWorkspace(async (home) => {
    const spider = join(import.meta.dirname, '../peers/scrapy_spider.py');
    const pace = `-s DOWNLOAD_DELAY=${POLITE.delaySeconds} -s RANDOMIZE_DOWNLOAD_DELAY=0`;
    const command = `PYTHONDONTWRITEBYTECODE=1 scrapy runspider '${spider}' -a url={} -o {#}.jl -L ERROR ${pace}`;
    const { seconds } = await timed([...GNU, `-j${jobs}`, command, ':::', ...sites.map((site) => site.startUrl)], home);
    assertItems(sites.map((_site, index) => join(home, `${index + 1}.jl`)));
    row(`polite fleet: GNU parallel with Scrapy at -j${jobs}`, seconds, 's');
    return seconds;
  });

async function polite() {
  const sites = await Promise.all(
    namesOf(POLITE.spiders).map(() => serveSite({ pages: POLITE.pages, render: smallPage })),
  );
  try {
    const own = await ourPoliteFleet(sites);
    row('polite fleet: ours at -j auto', own, 's');
    if (!which.sync('scrapy', { nothrow: true })) return;
    const atFormula = await scrapyPoliteFleet(sites, POLITE.formulaJobs);
    let best = atFormula;
    for (const jobs of POLITE.handPicked) best = Math.min(best, await scrapyPoliteFleet(sites, jobs));
    row("polite fleet: speed-up over the formula's count", atFormula / own, 'x', { atLeast: 7 });
    row('polite fleet: speed-up over the best count', best / own, 'x', { atLeast: 1 });
  } finally {
    for (const site of sites) site.close();
  }
}

const needs = ['parallel'];
await runSections({
  one: { run: emptyJobs(1, 21), needs },
  empty: { run: emptyJobs(500, 5, 2), needs },
  scale: { run: scale },
  history: { run: history },
  flood: { run: flood },
  polite: { run: polite, needs },
  crowd: { run: crowdTime },
  waiting: { run: crowdCost },
});
