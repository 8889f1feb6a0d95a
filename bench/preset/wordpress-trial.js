// Tries `crawlctl add` on a real WordPress in several layouts: node bench/preset/wordpress-trial.js ROOT [PATTERN]
// ROOT is the folder with wp-settings.php, and PATTERN chooses layouts. docs/benchmarks.md says what to install.
import { join, resolve } from 'node:path';
import { inWorkspace } from '../workspace.js';
import { addSite, night } from './night.js';
import { startWordPress } from './wordpress.js';

const MOST_REQUESTS = 30;
const ADDRESSES = { slug: '/%postname%/', dated: '/%year%/%monthnum%/%day%/%postname%/', plain: '' };
const LAYOUTS = ['twentytwentyone', 'twentytwentythree'].flatMap((theme) =>
  Object.keys(ADDRESSES).flatMap((addresses) => ['posts', 'static'].map((front) => ({ theme, addresses, front }))),
);

function faultsOf({ items, alarms }, posts) {
  const byUrl = new Map(items.map((item) => [item.url, item]));
  const wanted = new Set(posts.map(({ url }) => url));
  const faultIn = ({ url, title, author, date }) => {
    const item = byUrl.get(url);
    if (!item) return `missing: ${url}`;
    const found = [item.title, item.author, item.published_date?.slice(0, 10)];
    if (found.join() !== [title, author, date].join()) return `${url} has ${found.join(' | ')}`;
    return item.content.includes('READER-COMMENT') ? `a comment in ${url}` : [];
  };
  return [
    ...alarms,
    ...(items.length > byUrl.size ? ['an item came twice'] : []),
    ...items.filter(({ url }) => !wanted.has(url)).map(({ url }) => `not wanted: ${url}`),
    ...posts.flatMap(faultIn),
  ];
}

async function tryLayout(site, home, { theme, addresses, front }) {
  const posts = site.step('layout', theme, ADDRESSES[addresses], front);
  await addSite(home, site.url);
  site.takeRequests();
  const faults = faultsOf(await night(home), posts);
  const first = site.takeRequests();

  const news = site.step('publish').slice(0, 6);
  const later = await night(home);
  const second = site.takeRequests();
  faults.push(...faultsOf(later, news));
  if (!later.items.some(({ content }) => content.includes('CORRECTION'))) faults.push('the correction was missed');
  if (second.length > MOST_REQUESTS) faults.push(`${second.length} requests: ${second.join(' ')}`);

  faults.push(...faultsOf(await night(home), []));
  const third = site.takeRequests();
  site.step('unpublish');
  return { faults, requests: [first, second, third].map(({ length }) => length) };
}

const [root, pattern = '.'] = process.argv.slice(2);
if (!root) throw new Error('give the folder that holds wp-settings.php');
await inWorkspace(async (folder) => {
  const site = await startWordPress(resolve(root), join(folder, 'wordpress'));
  try {
    site.step('seed');
    for (const layout of LAYOUTS) {
      const name = Object.values(layout).join(' ');
      if (!new RegExp(pattern).test(name)) continue;
      const { faults, requests } = await inWorkspace((home) => tryLayout(site, home, layout));
      console.log(`${name.padEnd(32)} requests in three nights: ${requests.join(', ')}; faults: ${faults.length}`);
      for (const fault of faults.slice(0, 5)) console.log(`  ${fault}`);
      if (faults.length > 0) process.exitCode = 1;
    }
  } finally {
    await site.stop();
  }
});
