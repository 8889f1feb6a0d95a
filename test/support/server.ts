import { expect } from 'vitest';
import { crawlctl } from './commands.js';

export const KEY = 'a-key-for-tests';

/**
 * The real `crawlctl serve` on a free port, until the test ends. It fires no schedule unless `scheduler` is set.
 * Runs that it starts outlive it, so a test lets them end or cancels them.
 */
export async function serve(home: string, { args = [] as string[], env = {}, scheduler = false } = {}) {
  const flags = ['--port', '0', ...(scheduler ? [] : ['--no-scheduler']), ...args];
  const child = crawlctl(home, ['serve', ...flags], { env: { PARALLEL_CRAWL_API_KEY: KEY, ...env } });
  let said = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (said += chunk));
  await expect.poll(() => /http:\S+ /.test(said) || child.exitCode !== null).toBe(true);
  const url = /http:\S+/.exec(said)?.[0];
  if (!url) throw new Error(`the server did not start: ${said}`);

  /** With the key. `body` is parsed where it is JSON. */
  async function request(method: string, path: string, json?: unknown, headers = {}) {
    const response = await fetch(url + path, {
      method,
      headers: {
        authorization: `Bearer ${KEY}`,
        ...(json !== undefined && { 'content-type': 'application/json' }),
        ...headers,
      },
      body: json === undefined ? undefined : JSON.stringify(json),
    });
    const text = await response.text();
    const isJson = response.headers.get('content-type')?.includes('json');
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
  }

  return {
    url,
    key: KEY,
    child,
    /** Standard output and standard error so far. */
    said: () => said,
    request,
    get: (path: string, headers = {}) => request('GET', path, undefined, headers),
    post: (path: string, json?: unknown, headers = {}) => request('POST', path, json, headers),
    stop() {
      child.kill('SIGTERM');
      return child;
    },
  };
}
