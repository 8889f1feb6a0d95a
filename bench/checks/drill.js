// Lets each site live through healthy nights, breaks it, and sees what the next runs say. No check is configured.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { inWorkspace, PARALLEL_CRAWL, writeSpiders } from '../workspace.js';
import { BREAKAGES } from './breakages.js';
import { idsOn, recordOf, serveDrillSite } from './drill-site.js';

const [HEALTHY_NIGHTS, BROKEN_NIGHTS] = [5, 4];
const FIELDS = {
  title: { css: 'h1::text' },
  price: { css: '.price::text' },
  author: { css: '.author::text' },
  date: { css: 'time::text' },
  text: { css: '.body', to_text: true },
};

const builtIn = (extract, DELTAFETCH_ENABLED) => (url) => ({
  start_urls: [url],
  sections: [{ match: ['/item/'], extract }, { match: ['/list/'] }],
  settings: { DOWNLOAD_DELAY: 0, RETRY_TIMES: 0, DELTAFETCH_ENABLED },
});
const scrapy = (url) =>
  `FAULT=$(cat {}.fault) PYTHONDONTWRITEBYTECODE=1 scrapy runspider '${join(import.meta.dirname, 'drill_spider.py')}' -a url=${url}`;

const KINDS = {
  selectors: builtIn(FIELDS, false),
  incremental: builtIn(FIELDS, true),
  articles: builtIn('auto', true),
  scrapy: (url) => ({ command: `${scrapy(url)} -o {output}` }),
  // As ScrapAI drives Scrapy: with a feed file of its own, and exit code 0 whatever happened.
  scrapai: (url) => ({ command: `${scrapy(url)} -o {}-$$.jsonl; true` }),
  output: () => ({ command: 'cat {}.jsonl > {output}' }),
};

function linesOf(night, breakage) {
  const line = (id) => {
    const { paragraphs, price, ...record } = (breakage.record ?? ((one) => one))(recordOf(id, night), id);
    const number = Number.isNaN(Number(price)) ? price : Number(price);
    return `${JSON.stringify({ url: `https://site.example/item/${id}`, ...record, price: number, text: paragraphs.join(' ') })}\n`;
  };
  return idsOn(night, breakage).map(line).join('');
}

/** Gives each case with what every night said of it: null, or the first thing that was named. */
export async function runDrill(only = /./) {
  const all = Object.entries({ ...BREAKAGES, nothing: { on: Object.keys(KINDS).join(' ') } });
  const cases = all
    .flatMap(([name, breakage]) => breakage.on.split(' ').map((kind) => ({ name, kind, breakage, said: [] })))
    .filter(({ name, kind }) => only.test(`${kind}: ${name}`));
  let night = 0;
  const tonight = ({ breakage }) => [night, night < HEALTHY_NIGHTS ? {} : breakage];
  const sites = await Promise.all(cases.map((one) => serveDrillSite(() => tonight(one))));
  const spiders = cases.map(({ kind }, index) => `${kind}_${index}`);
  await inWorkspace(async (home) => {
    writeSpiders(home, 'drill', spiders, (_, index) => KINDS[cases[index].kind](sites[index].url));
    for (; night < HEALTHY_NIGHTS + BROKEN_NIGHTS; night += 1) {
      for (const [index, one] of cases.entries()) {
        writeFileSync(join(home, `${spiders[index]}.fault`), tonight(one)[1].fault ?? '');
        if (one.kind === 'output') writeFileSync(join(home, `${spiders[index]}.jsonl`), linesOf(...tonight(one)));
      }
      const run = await execa(PARALLEL_CRAWL, ['drill', '--json', '--halt', 'never', '-j', '6'], {
        cwd: home,
        reject: false,
      });
      for (const { spider, outcome, reason, detail, warnings } of JSON.parse(run.stdout).jobs) {
        const [warning] = warnings;
        const said = outcome === 'ok' ? warning && `${warning.check}: ${warning.message}` : `${reason}: ${detail}`;
        cases[spiders.indexOf(spider)].said.push(said ?? null);
      }
    }
  }).finally(() => {
    for (const site of sites) site.close();
  });
  return cases.map(({ name, kind, breakage, said }) => {
    const healthy = name === 'nothing' ? said : said.slice(0, HEALTHY_NIGHTS);
    const broken = said.slice(healthy.length + (breakage.isDrought ? 2 : 0));
    return { name, kind, healthy, broken };
  });
}
