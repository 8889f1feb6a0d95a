// Measures what the checks catch, what they mistake, and what they cost: node bench/checks/run.js [SECTION...]
import { ours } from '../crawler/crawlers.js';
import { importSource } from '../crawler/import-source.js';
import { largePage, serveSite } from '../crawler/site.js';
import { row, runSections } from '../sections.js';
import { chance } from './chance.js';
import { runDrill } from './drill.js';
import { healthyNights } from './healthy-nights.js';
import { shop } from './healthy-sites.js';

const modules = ['profile/items-profiler', 'profile/stored-profile', 'checks/run-checks'];
const product = Object.assign(
  {},
  ...(await Promise.all(modules.map((name) => importSource(`src/publish/${name}.ts`)))),
);

/** DRILL, a pattern, chooses some cases. */
async function drill() {
  const cases = await runDrill(new RegExp(process.env.DRILL ?? '.'));
  const broken = cases.filter((one) => one.broken.length > 0);
  for (const { kind, name, broken: said } of broken) {
    console.log(
      `  ${said
        .map((one) => (one ? '+' : '-'))
        .join('')
        .padEnd(5)}${kind}: ${name}\n       ${said.find(Boolean) ?? 'MISSED'}`,
    );
  }
  const alarms = cases.flatMap(({ kind, healthy }) =>
    healthy.filter(Boolean).map((said) => `  false alarm, ${kind}: ${said}`),
  );
  for (const alarm of alarms) console.log(alarm);
  const named = broken.filter((one) => one.broken.every(Boolean));
  row('kinds of breakage', new Set(broken.map(({ name }) => name)).size, '', { atLeast: 40 });
  row(`named on every night, of ${broken.length} broken spiders`, (100 * named.length) / broken.length, '%', {
    atLeast: 95,
  });
  row(`alarms in ${cases.flatMap(({ healthy }) => healthy).length} healthy spider-nights`, alarms.length, '', {
    atMost: 0,
  });
}

function healthy() {
  const seeds = Array.from({ length: 400 }, (_, index) => (index < 10 ? index : 5000 + index));
  const nights = [...healthyNights(product, { seeds, nights: 28, largest: 50_000 })];
  const alarms = nights.filter(({ findings }) => findings.length > 0);
  for (const { name, night, findings } of alarms) console.log(`  ${name}, night ${night}: ${findings[0].message}`);
  row(`alarms in ${nights.length} healthy spider-nights`, (100 * alarms.length) / nights.length, '%', { atMost: 0.2 });
}

/** From a crawl's lines to its findings, against four weeks of history, in CPU seconds and with nothing warmed up. */
async function cost() {
  for (const callback of ['story', 'parse_article']) {
    const site = await serveSite({ pages: 2000, render: largePage });
    const { items, cpuSeconds } = await ours(site.startUrl, { callback }).finally(site.close);
    const lines = items.map((item) => JSON.stringify(item));
    const before = process.cpuUsage();
    const profiler = new product.ItemsProfiler();
    for (const line of lines) profiler.add(JSON.parse(line));
    const crawl = { counts: { items: items.length }, items: profiler.profile };
    const history = Array(28).fill({ profile: product.storedProfile(crawl), findings: [] });
    product.runChecks({ crawl, history, limits: {}, incremental: false });
    const { user, system } = process.cpuUsage(before);
    row(
      `share of a crawl's CPU, ${callback === 'story' ? 'selectors' : 'articles'}`,
      (user + system) / 1e4 / cpuSeconds,
      '%',
      { atMost: 5 },
    );
  }
}

async function memory() {
  const { setFlagsFromString } = await import('node:v8');
  setFlagsFromString('--expose-gc');
  const collect = (await import('node:vm')).runInNewContext('gc');
  const { items } = shop(chance(1), 1000)(0);
  const keptKb = (count) => {
    const profilers = [new product.ItemsProfiler()];
    for (let index = 0; index < count; index += 1) {
      profilers[0].add({ ...items[index % items.length], url: `https://shop.example/${index}`, sku: `K${index}` });
    }
    collect();
    const withIt = process.memoryUsage().heapUsed;
    profilers.pop();
    collect();
    return (withIt - process.memoryUsage().heapUsed) / 1024;
  };
  row('memory of the profile of 10,000 items', keptKb(10_000), 'KB');
  row('memory of the profile of 1,000,000 items', keptKb(1_000_000), 'KB', { atMost: 1000 });
}

await runSections({
  cost: { run: cost },
  memory: { run: memory },
  healthy: { run: healthy },
  drill: { run: drill, needs: ['scrapy'] },
});
