import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, expect, onTestFinished } from 'vitest';
import { itemPaths, site, spider, titles } from '../crawl/sample-site.js';
import { root } from '../support/commands.js';
import { startPostgres } from '../support/postgres.js';
import { scratch } from '../support/scratch.js';

export const PASSWORD = 'hush/hush?9';

/** Gives each test of a file an empty database on one server. */
export function clusters() {
  let starting: ReturnType<typeof startPostgres> | undefined;
  let count = 0;
  afterAll(async () => (await starting)?.remove());

  return async function cluster() {
    starting ??= startPostgres(PASSWORD);
    const server = await starting;
    count += 1;
    const name = `cluster${count}`;
    async function sql(query: string, database = name) {
      const client = await server.connect(database);
      return (await client.query(query).finally(() => client.end())).rows;
    }
    await sql(`CREATE DATABASE ${name}`, 'postgres');
    const url = server.url(name);

    /** Starts in a folder of its own, after `shell`, and resolves once it has joined. */
    async function worker(name: string, args: string[] = [], { files = {}, env = {}, shell = ':' } = {}) {
      const home = scratch(files);
      const command = [join(root, 'bin/crawlctl'), 'worker', '--name', name, '--lock-duration', '4', ...args];
      const child = execa('sh', ['-c', `${shell}; exec "$@"`, 'sh', ...command], {
        ...{ cwd: home, reject: false, extendEnv: false, stdin: 'ignore' },
        env: { PATH: process.env.PATH, PARALLEL_CRAWL_CLUSTER: url, ...env },
      });
      onTestFinished(() => void child.kill('SIGKILL'));
      const said = heard(child);
      await expect.poll(said).toContain('has joined');
      return { home, said, ended: { child }, signal: (signal) => child.kill(signal) };
    }
    return { server, url, sql, worker, flags: ['--cluster', url] };
  };
}

/** All that a child has printed so far. */
export function heard(child) {
  let text = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (text += chunk));
  return () => text;
}

/** A site whose later pages hang until `open`, so that a crawl is surely under way when a fault strikes. */
export async function gatedSite(items = 12, freely = 4) {
  let open: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  const hanging = new Set();
  const served = await site(items, async (path, _request, response) => {
    if (!(Number(path.split('/item/')[1]) >= freely)) return;
    hanging.add(response);
    response.on('close', () => hanging.delete(response));
    await opened;
  });
  return {
    ...served,
    items,
    open: () => open(),
    hanging: () => hanging.size,
    untilHanging: () => expect.poll(() => hanging.size).toBeGreaterThan(0),
    starts: () => served.paths().filter((path) => path === '/').length,
  };
}

export function definitions(sites, settings = {}) {
  const entries = Object.entries(sites).map(([name, { url }]) => [
    `projects/p/spiders/${name}.json`,
    spider(url, { MAX_PAGES_PER_SECOND: 200, ...settings }, name),
  ]);
  return Object.fromEntries(entries);
}

export function expectPublishedOnce(f, sites) {
  for (const [name, { items }] of Object.entries(sites)) {
    expect(titles(f.items(name)), name).toEqual(itemPaths(items).sort());
    const files = readdirSync(join(f.home, 'data/p', name), { recursive: true, encoding: 'utf8' });
    expect(
      files.filter((file) => /crawl_.*jsonl$/.test(file)),
      name,
    ).toHaveLength(1);
  }
}
