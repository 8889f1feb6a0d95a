// Each crawler takes a start URL, and gives its cost and its items.
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { importSource, root } from './import-source.js';
import { measure } from './measure.js';

const { CRAWLER_NODE_FLAGS } = await importSource('src/model/crawl-messages.ts');
const peers = join(root, 'bench/peers');

const EXTRACT = {
  title: { css: 'h1.title::text' },
  price: { css: 'span.price::text', processors: [{ type: 'cast', to: 'float' }] },
  tags: { css: 'li.tag::text', get_all: true },
};

async function inScratchFolder(output, work) {
  const folder = mkdtempSync(join(tmpdir(), 'parallel-crawl-bench-'));
  try {
    const cost = await work(folder);
    const lines = readFileSync(join(folder, output), 'utf8').trimEnd().split('\n');
    return { ...cost, items: lines.map((line) => JSON.parse(line)) };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** `passes` gets a function that crawls once more in the same folder, and returns the cost to report. */
export function ours(startUrl, options = {}) {
  const { allow = '/page/', callback = 'story', extract = EXTRACT, settings = {} } = options;
  const { tree = false, passes = (crawl) => crawl() } = options;
  const definition = {
    name: 'bench',
    start_urls: [startUrl],
    allowed_domains: ['127.0.0.1'],
    rules: [{ allow: [allow], callback }],
    callbacks: { story: { extract } },
    settings: { DOWNLOAD_DELAY: 0, ...settings },
  };
  return inScratchFolder('bench/bench/latest.jsonl', (cwd) => {
    const workspace = { home: cwd, dataDir: cwd, logDir: cwd };
    const order = { workspace, project: 'bench', definition, fresh: false, limit: null };
    const command = [process.execPath, ...CRAWLER_NODE_FLAGS, join(root, 'dist/crawler/main.js')];
    const input = () => `${JSON.stringify({ ...order, run: randomUUID() })}\n`;
    return passes(() => measure(command, { cwd, input: input(), tree }), join(cwd, 'bench/bench'));
  });
}

export function scrapy(startUrl, spider = 'scrapy_spider.py') {
  const command = [
    'scrapy',
    'runspider',
    join(peers, spider),
    '-a',
    `url=${startUrl}`,
    '-o',
    'items.jl',
    '-L',
    'ERROR',
  ];
  return inScratchFolder('items.jl', (cwd) => measure(['env', 'PYTHONDONTWRITEBYTECODE=1', ...command], { cwd }));
}

export function crawlee(startUrl) {
  if (!existsSync(join(peers, 'node_modules'))) {
    const install = ['install', '--ignore-scripts', '--no-package-lock', '--no-audit', '--no-fund'];
    execFileSync('npm', install, { cwd: peers, stdio: ['ignore', 'ignore', 'inherit'] });
  }
  const command = [process.execPath, join(peers, 'crawlee-spider.js'), startUrl, 'items.jsonl'];
  return inScratchFolder('items.jsonl', (cwd) => measure(command, { cwd }));
}
