// Each client turns a list of URLs into their bodies, with null for an answer that it refuses.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { chromium } from 'playwright-core';
import which from 'which';
import { importSource } from '../crawler/import-source.js';

async function inTurn(urls, read) {
  const bodies = [];
  for (const url of urls) bodies.push(await read(url).catch(() => null));
  return bodies;
}

export async function crawler(urls) {
  const { createFetcher } = await importSource('src/crawl/fetch/create-fetcher.ts');
  const fetcher = createFetcher({ name: 'odd', start_urls: urls, settings: { PROXY_TYPE: 'none' } }, {});
  const read = async (url) => {
    const answer = await fetcher.fetch({ url, kind: 'page', signal: new AbortController().signal });
    if (answer.status === 302) return read(new URL(answer.headers.location, url).href);
    return answer.ok ? answer.body.toString('latin1') : null;
  };
  return inTurn(urls, read).finally(() => fetcher.close());
}

export function curl(urls) {
  const flags = ['--silent', '--compressed', '--location', '--noproxy', '*', '--max-time', '10'];
  return inTurn(urls, async (url) => (await execa('curl', [...flags, url], { encoding: 'latin1' })).stdout);
}

export async function scrapy(urls) {
  const spider = join(import.meta.dirname, 'odd_spider.py');
  const args = ['runspider', spider, '--nolog', '-a', `urls=${urls.join(' ')}`, '-o', '-:jsonlines'];
  const { stdout } = await execa('scrapy', args, { lines: true, env: { PYTHONDONTWRITEBYTECODE: '1' } });
  const items = stdout.map((line) => JSON.parse(line));
  return urls.map((url) => items.find((item) => item.url === url)?.body ?? null);
}

export async function browser(urls) {
  const args = ['--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
  const running = await chromium.launch({ executablePath: await which('chromium'), args });
  try {
    const page = await running.newPage();
    await page.goto(new URL('/page', urls[0]).href);
    return await inTurn(urls, (url) => page.evaluate(async (address) => (await fetch(address)).text(), url));
  } finally {
    await running.close();
  }
}

/** `folder` holds the package, which is no dependency of ours. */
export async function undici(urls, folder) {
  const { fetch, Agent } = await import(pathToFileURL(join(folder, 'index.js')).href);
  const dispatcher = new Agent({ maxHeaderSize: 256 * 1024, pipelining: 0 });
  const read = async (url) => (await fetch(url, { dispatcher, signal: AbortSignal.timeout(10_000) })).text();
  return inTurn(urls, read).finally(() => dispatcher.destroy());
}
