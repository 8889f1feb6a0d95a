// Tries `crawlctl add` on a static site, such as a manual: node bench/preset/folder-trial.js FOLDER [PATH]
// It prints what the preset made of the pages, and the requests of two nights.
import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { inWorkspace } from '../workspace.js';
import { addSite, crawlctl, night } from './night.js';

const TYPES = { '.html': 'text/html', '.xml': 'application/xml', '.txt': 'text/plain' };
/** A generator writes the site's address into its pages, so this one is replaced with the server's. */
const BUILT_FOR = 'http://site.example';
const MOST_EXAMPLES = 12;

const [folder, start = '/'] = process.argv.slice(2);
if (!folder) throw new Error('give the folder of a static site');
let requests = 0;
const server = createServer((request, response) => {
  requests += 1;
  const { pathname } = new URL(request.url, BUILT_FOR);
  const file = join(folder, pathname.endsWith('/') ? `${pathname}index.html` : pathname);
  const found = statSync(file, { throwIfNoEntry: false });
  if (!found) return response.writeHead(404).end();
  if (found.isDirectory()) return response.writeHead(301, { location: `${pathname}/` }).end();
  response.writeHead(200, { 'content-type': TYPES[extname(file)] ?? 'application/octet-stream' });
  response.end(readFileSync(file, 'utf8').replaceAll(BUILT_FOR, origin));
}).listen(0, '127.0.0.1');
await once(server, 'listening');
const origin = `http://127.0.0.1:${server.address().port}`;

await inWorkspace(async (home) => {
  await addSite(home, origin + start);
  for (const name of ['first', 'second']) {
    requests = 0;
    const { items, alarms } = await night(home);
    console.log(`${name} night: ${items.length} items, ${requests} requests, ${alarms.join('; ') || 'no alarm'}`);
    if (name !== 'first') continue;
    const { urls } = await crawlctl(home, 'inspect', 'news', 'site', '--status', 'done,errors', '--limit', '100000');
    for (const reason of new Set(urls.map((page) => page.reason))) {
      const paths = urls.filter((page) => page.reason === reason).map(({ url }) => url.slice(origin.length));
      console.log(`  ${paths.length} ${reason ?? 'feeds and sitemaps'}: ${paths.slice(0, MOST_EXAMPLES).join(' ')}`);
    }
  }
}).finally(() => server.close());
