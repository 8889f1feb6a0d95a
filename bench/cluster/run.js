// Measures a cluster whose database and workers all share this machine: node bench/cluster/run.js [SECTION...]
import assert from 'node:assert';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { startPostgres } from '../../test/support/postgres-server.js';
import { megabytes, procFile } from '../crawler/measure.js';
import { serveSite, smallPage } from '../crawler/site.js';
import { row, runSections } from '../sections.js';
import { CRAWLCTL, emptySpider, inWorkspace, namesOf, PARALLEL_CRAWL, timed, writeSpiders } from '../workspace.js';

const POLITE = { spiders: 32, pages: 20, delaySeconds: 0.5, slotsPerWorker: 2 };

/** Gives `work` the cluster's flag and its workers. */
async function onCluster(count, flags, work) {
  const server = await startPostgres('bench', { durable: true });
  const cluster = ['--cluster', server.url()];
  const workers = [];
  return inWorkspace(async (cwd) => {
    try {
      while (workers.length < count) {
        workers.push(execa(CRAWLCTL, ['worker', ...cluster, ...flags], { cwd, buffer: false }));
        await once(workers.at(-1).stdout, 'data');
      }
      return await work(cluster, workers);
    } finally {
      for (const worker of workers) worker.kill();
      await Promise.allSettled(workers);
      await server.remove();
    }
  });
}

const politeFleet = (sites, workers) =>
  onCluster(workers, [`-j${POLITE.slotsPerWorker}`], (cluster) =>
    inWorkspace(async (home) => {
      const names = namesOf(sites.length);
      writeSpiders(home, 'polite', names, (_name, index) => ({
        start_urls: [sites[index].startUrl],
        sections: [{ match: ['/page/'], extract: { title: { css: 'h1.title::text' } } }],
        settings: { DOWNLOAD_DELAY: POLITE.delaySeconds },
      }));
      const { seconds } = await timed([PARALLEL_CRAWL, 'polite', ...cluster], home);
      for (const name of names) {
        const items = readFileSync(join(home, 'data/polite', name, 'latest.jsonl'), 'utf8');
        assert.equal(items.trimEnd().split('\n').length, POLITE.pages, name);
      }
      row(`polite fleet on ${workers} of the workers`, seconds, 's');
      return seconds;
    }),
  );

async function polite() {
  const sites = await Promise.all(
    namesOf(POLITE.spiders).map(() => serveSite({ pages: POLITE.pages, render: smallPage })),
  );
  try {
    const [one, four] = [await politeFleet(sites, 1), await politeFleet(sites, 4)];
    row('polite fleet: four workers against one', one / four, 'x', { atLeast: 3.5 });
  } finally {
    for (const site of sites) site.close();
  }
}

const emptyJobs = (count) =>
  onCluster(2, ['-j4', '--allow-exec'], (cluster, workers) =>
    inWorkspace(async (home) => {
      writeSpiders(home, 'big', namesOf(count), emptySpider);
      const { seconds, peakMb } = await timed([PARALLEL_CRAWL, 'big', ...cluster], home);
      const workerMb = Math.max(...workers.map(({ pid }) => megabytes(procFile(pid, 'status'), 'VmHWM')));
      row(`${count} empty: jobs a second`, count / seconds, '');
      row(`${count} empty: peak RSS of the submitter`, peakMb, 'MB');
      row(`${count} empty: peak RSS of a worker`, workerMb, 'MB');
      return { submitterMb: peakMb, workerMb };
    }),
  );

async function empty() {
  const [few, many] = [await emptyJobs(500), await emptyJobs(5000)];
  row('5000 against 500: memory of the submitter', many.submitterMb / few.submitterMb, 'x', { atMost: 1.2 });
  row('5000 against 500: memory of a worker', many.workerMb / few.workerMb, 'x', { atMost: 1.2 });
}

await runSections({ polite: { run: polite }, empty: { run: empty } });
