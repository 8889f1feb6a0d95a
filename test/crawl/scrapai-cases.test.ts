import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { fixtures } from '../support/commands.js';
import { serve } from '../support/http-server.js';
import { scratch } from '../support/scratch.js';
import { crawl } from './crawler-process.js';

const cases = join(fixtures, 'scrapai');
const TYPES = { '.html': 'text/html', '.xml': 'application/xml', '.gz': 'application/gzip', '.txt': 'text/plain' };

test.each(readdirSync(join(cases, 'expected')))('requests and extracts what ScrapAI does for %s', async (name) => {
  // Latin-1 keeps every byte of a page, whatever its charset.
  const moved = (bytes) => Buffer.from(bytes.toString('latin1').replaceAll(':8731', `:${server.port}`), 'latin1');
  const load = (folder) => JSON.parse(moved(readFileSync(join(cases, folder, name))).toString());
  const server = await serve((request, response) => {
    const file = join(cases, 'site', request.url.split('?')[0]);
    if (!existsSync(file)) return response.writeHead(404).end();
    const bytes = readFileSync(file);
    response.setHeader('content-type', TYPES[extname(file)]);
    response.end(file.endsWith('.gz') ? gzipSync(moved(gunzipSync(bytes))) : moved(bytes));
  });

  const { items, stderr } = await crawl(scratch(), load('spiders'));

  expect(stderr).toBe('');
  const requested = server.requests.map(({ path }) => path).filter((path) => path !== '/robots.txt');
  const fields = items.map(({ spider_name, scraped_at, ...rest }) => rest).sort((a, b) => (a.url < b.url ? -1 : 1));
  expect({ requested: requested.sort(), items: fields }).toEqual(load('expected'));
});
